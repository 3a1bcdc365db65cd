import { useOperation } from '../client/operations.ts';
import { Progress } from '../ui/progress.tsx';
import { StatusLine } from '../ui/status-line.tsx';

/** For the sidebar. It says nothing unless erased text is still on the disk, or searches have to wait. */
export function UpkeepStatus() {
  const { data: scrub } = useOperation('erasure.status');
  const { data: index } = useOperation('search.status');
  if (scrub?.problem) return <StatusLine isTrouble>{scrub.problem}</StatusLine>;
  const work = scrub ?? index;
  if (!work) return null;
  const label = scrub ? 'Clearing erased text from the disk' : 'Building the search index';
  return (
    <StatusLine>
      {label}
      <Progress label={label} value={work.fraction} />
    </StatusLine>
  );
}
