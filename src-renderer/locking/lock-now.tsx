import { codeOf } from '#shared/errors.ts';
import { call } from '../client/client.ts';
import { openDialog } from '../ui/overlays.ts';
import { toast, toastError } from '../ui/toast.ts';
import { PassphraseDialog } from './passphrase-dialog.tsx';

/** Locks, after asking for a passphrase if there is none yet. */
export async function lockNow(): Promise<void> {
  try {
    await call('security.lock');
  } catch (error) {
    if (codeOf(error) !== 'conflict') return toastError(error);
    askForPassphrase({ title: 'Set a passphrase to lock', actionLabel: 'Lock', afterwards: lockNow });
  }
}

export function askForPassphrase({
  title,
  actionLabel = 'Set passphrase',
  afterwards = () => toast('The passphrase is set'),
}: {
  title: string;
  actionLabel?: string;
  afterwards?: () => unknown;
}): void {
  openDialog((close) => (
    <PassphraseDialog
      title={title}
      actionLabel={actionLabel}
      onClose={close}
      onSubmit={(passphrase) => call('security.setPassphrase', { passphrase }).then(afterwards)}
    >
      You will need it to unlock Afterword. Nobody can reset it: if you forget it, only the workspace recovery
      key opens your chats.
    </PassphraseDialog>
  ));
}
