import { describeMeaning } from '#shared/meaning.ts';
import { useOperation } from '../client/operations.ts';
import { openSettings } from '../frame/navigation.ts';
import { Progress } from '../ui/progress.tsx';
import { StatusLine } from '../ui/status-line.tsx';

/** A new turn is embedded in a moment, and should not make the sidebar flicker. */
const NEARLY_DONE = 0.99;

/** For the sidebar. It says nothing unless there is work to wait for, or trouble. */
export function MeaningLine() {
  const { data: status } = useOperation('meaning.status');
  const open = () => openSettings('search');
  if (status?.state === 'broken')
    return (
      <StatusLine isTrouble onPress={open}>
        Search by meaning is not working
      </StatusLine>
    );
  if (!status || !('fraction' in status) || status.fraction > NEARLY_DONE) return null;
  return (
    <StatusLine onPress={open}>
      {describeMeaning(status)}
      <Progress label="Search by meaning" value={status.fraction} />
    </StatusLine>
  );
}
