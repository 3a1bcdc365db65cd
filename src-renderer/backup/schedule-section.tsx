import type { BackupStatus } from '#shared/api/backup.ts';
import { count } from '#shared/text.ts';
import { choosePath } from '../client/files.ts';
import { useCommand } from '../client/operations.ts';
import { Button } from '../ui/button.tsx';
import { RadioGroup } from '../ui/choices.tsx';
import { Row, Section } from '../ui/layout.tsx';
import { Badge } from '../ui/marks.tsx';
import { Select } from '../ui/select.tsx';
import { formatDateTime } from '../ui/time.tsx';
import { fileSize } from './wording.ts';

const PERIODS = [
  { value: 'day', label: 'Daily' },
  { value: 'week', label: 'Weekly' },
  { value: 'never', label: 'Off' },
] as const;

export function ScheduleSection({ status }: { status: BackupStatus }) {
  const { every, keep, folder, location, running, problem } = status;
  const { mutate: change } = useCommand('backup.configure');
  const now = useCommand('backup.now');
  const amounts = [...new Set([1, 3, 7, 14, keep])].sort((a, b) => a - b);

  async function chooseFolder() {
    const chosen = await choosePath({ kind: 'folder', title: 'Keep backups in' });
    if (chosen) change({ folder: chosen });
  }
  return (
    <Section
      title="Scheduled backups"
      description="Encrypted and verified. When you delete something, each is replaced by one without it."
    >
      <Row
        label={<>Latest {problem && <Badge tone="danger">Failed</Badge>}</>}
        description={running ? 'Backing up…' : (problem ?? describeLatest(status))}
      >
        <Button isPending={running || now.isPending} onPress={() => now.mutate({})}>
          Back up now
        </Button>
      </Row>
      <Row label="How often" description="Only if something has changed.">
        <RadioGroup
          segmented
          label="How often"
          options={PERIODS}
          value={every}
          onChange={(every) => change({ every })}
        />
      </Row>
      <Row label="Keep">
        <Select
          hideLabel
          label="Keep"
          options={amounts.map((amount) => ({ value: String(amount), label: count(amount, 'backup') }))}
          value={String(keep)}
          onChange={(amount) => change({ keep: Number(amount) })}
        />
      </Row>
      <Row
        label="Folder"
        description={
          <>
            <code>{location}</code>
            {!folder && <p>A folder on another disk would also survive the loss of this one.</p>}
          </>
        }
      >
        {folder && <Button onPress={() => change({ folder: null })}>Use the default</Button>}
        <Button onPress={() => void chooseFolder()}>Choose…</Button>
      </Row>
    </Section>
  );
}

function describeLatest({ backups: [latest, ...older], outdated }: BackupStatus): string {
  if (!latest) return 'None yet.';
  const rest = outdated ? 'about to be replaced' : older.length > 0 && `${older.length} older`;
  return [formatDateTime(latest.at), fileSize(latest.bytes), rest].filter(Boolean).join(' · ');
}
