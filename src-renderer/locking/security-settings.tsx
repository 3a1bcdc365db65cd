import { Lock } from 'lucide-react';
import type { Protection } from '#shared/api/locking.ts';
import { KEY_HOMES } from '#shared/key-homes.ts';
import type { KeyHome } from '#shared/key-homes.ts';
import { useCommand, useOperation } from '../client/operations.ts';
import { Button } from '../ui/button.tsx';
import { Row, Section } from '../ui/layout.tsx';
import { Badge } from '../ui/marks.tsx';
import type { Tone } from '../ui/marks.tsx';
import { Select } from '../ui/select.tsx';
import { Loaded } from '../ui/states.tsx';
import { SwitchRow } from '../ui/switch-row.tsx';
import { askForPassphrase, lockNow } from './lock-now.tsx';
import { askForRecoveryKey } from './recovery-key.tsx';

const KEY_STATES: Record<KeyHome, { badge: string; tone: Tone; meaning: string }> = {
  keyring: {
    badge: 'In the keyring',
    tone: 'success',
    meaning: "This computer's keyring holds it, so Afterword opens without asking until you lock it.",
  },
  file: {
    badge: 'In a file',
    tone: 'warning',
    meaning: KEY_HOMES.file,
  },
  passphrase: {
    badge: 'Behind your passphrase',
    tone: 'success',
    meaning: 'No keyring was found, so Afterword asks for the passphrase each time it starts.',
  },
};

const IDLE_TIMES = [
  { value: 'never', label: 'Never' },
  { value: '1', label: 'After 1 minute' },
  { value: '5', label: 'After 5 minutes' },
  { value: '15', label: 'After 15 minutes' },
  { value: '60', label: 'After 1 hour' },
];

export function SecuritySettings() {
  return (
    <Loaded query={useOperation('security.protection')}>
      {(protection) => (
        <>
          <Keys protection={protection} />
          <Locking canLock={protection.hasPassphrase} />
        </>
      )}
    </Loaded>
  );
}

function Keys({ protection: { key, hasPassphrase, hasRecoveryKey } }: { protection: Protection }) {
  const { badge, tone, meaning } = KEY_STATES[key];
  return (
    <Section title="Encryption" description="Your chats, notes and search index are encrypted on disk.">
      <Row label="Key" description={meaning}>
        <Badge tone={tone}>{badge}</Badge>
      </Row>
      <Row
        label="Passphrase"
        description={hasPassphrase ? 'Set. It unlocks Afterword.' : 'Needed to lock Afterword.'}
      >
        <Button
          onPress={() =>
            askForPassphrase({ title: hasPassphrase ? 'Change the passphrase' : 'Set a passphrase' })
          }
        >
          {hasPassphrase ? 'Change passphrase…' : 'Set a passphrase…'}
        </Button>
      </Row>
      <Row
        label={<>Workspace recovery key {!hasRecoveryKey && <Badge tone="warning">None yet</Badge>}</>}
        description="Opens the workspace if you forget the passphrase or lose the keyring, and opens scheduled backups on another computer."
      >
        <Button onPress={() => askForRecoveryKey({ replaces: hasRecoveryKey })}>
          {hasRecoveryKey ? 'Replace key…' : 'Create a key…'}
        </Button>
      </Row>
    </Section>
  );
}

function Locking({ canLock }: { canLock: boolean }) {
  const { idleMinutes = null, withScreen = false } = useOperation('security.autoLock').data ?? {};
  const { mutate } = useCommand('security.setAutoLock');
  const change: typeof mutate = (choice) =>
    canLock
      ? mutate(choice)
      : askForPassphrase({ title: 'Set a passphrase first', afterwards: () => mutate(choice) });
  return (
    <Section
      title="Lock"
      description="While locked, nothing is imported, shown, searched or given to agents. Import catches up afterwards."
    >
      <Row label="Lock now">
        <Button icon={Lock} onPress={() => void lockNow()}>
          Lock
        </Button>
      </Row>
      <Row label="Lock when the computer is idle">
        <Select
          hideLabel
          label="Lock when the computer is idle"
          options={IDLE_TIMES}
          value={String(idleMinutes ?? 'never')}
          onChange={(value) => change({ idleMinutes: value === 'never' ? null : Number(value) })}
        />
      </Row>
      <SwitchRow
        label="Lock with the screen"
        description="Also when the computer goes to sleep."
        isSelected={withScreen}
        onChange={(withScreen) => change({ withScreen })}
      />
    </Section>
  );
}
