import { DatabaseZap, LockKeyhole } from 'lucide-react';
import type { LucideIcon } from 'lucide-react';
import { useState } from 'react';
import type { FormEvent, ReactNode } from 'react';
import type { Protection } from '#shared/api/locking.ts';
import { useCommand, useOperation } from '../client/operations.ts';
import { Button } from '../ui/button.tsx';
import { TextField } from '../ui/text-field.tsx';
import { askToRestore, FaultRemedy } from './fault-remedy.tsx';
import styles from './security.module.css';

/** All that the window shows while the workspace is locked or cannot be opened. */
export function LockScreen() {
  const host = useOperation('host.state').data;
  const protection = useOperation('security.protection').data;
  if (host?.state === 'read-only') {
    return (
      <Closed icon={DatabaseZap} title={host.cause} advice={host.remedy}>
        <FaultRemedy fault={host} />
      </Closed>
    );
  }
  return protection && <Unlock protection={protection} />;
}

const ADVICE: Record<Protection['key'], string> = {
  passphrase: 'Your agents carry on as usual, and their sessions are imported when you unlock.',
  keyring: "The keyring did not give Afterword its key. Unlock this computer's keyring, then ask again.",
  file: 'The file that holds the key is damaged.',
};

function Unlock({ protection: { key, hasPassphrase, hasRecoveryKey } }: { protection: Protection }) {
  const [secret, setSecret] = useState('');
  const unlock = useCommand('security.unlock', { showsError: true });
  const askKeyring = useCommand('security.unlock');
  const label = hasPassphrase
    ? `Passphrase${hasRecoveryKey ? ' or workspace recovery key' : ''}`
    : 'Workspace recovery key';

  function submit(event: FormEvent) {
    event.preventDefault();
    if (!secret || unlock.isPending) return;
    unlock.mutate({ secret });
    // Emptied now, so that the next try can be typed while this one is checked.
    setSecret('');
  }
  return (
    <Closed icon={LockKeyhole} title="Afterword is locked" advice={ADVICE[key]}>
      {key === 'keyring' && (
        <Button isPending={askKeyring.isPending} onPress={() => askKeyring.mutate({})}>
          Ask the keyring again
        </Button>
      )}
      {(hasPassphrase || hasRecoveryKey) && (
        <form onSubmit={submit}>
          <TextField
            autoFocus
            type="password"
            label={label}
            value={secret}
            onChange={setSecret}
            error={unlock.error?.message}
          />
          <Button type="submit" variant="primary" isPending={unlock.isPending}>
            Unlock
          </Button>
        </form>
      )}
      <Button variant="quiet" size="small" onPress={askToRestore}>
        Cannot unlock? Start again from a backup…
      </Button>
    </Closed>
  );
}

interface ClosedProps {
  icon: LucideIcon;
  title: string;
  advice: string;
  children: ReactNode;
}

function Closed({ icon: Icon, title, advice, children }: ClosedProps) {
  return (
    <main className={styles.closed}>
      <Icon className={styles.emblem} />
      <h1>{title}</h1>
      <p>{advice}</p>
      {children}
    </main>
  );
}
