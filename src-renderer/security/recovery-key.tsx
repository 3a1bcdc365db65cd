import { useCommand } from '../client/operations.ts';
import { Banner } from '../ui/banner.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { openDialog } from '../ui/overlays.ts';
import { ShownKey } from './shown-key.tsx';

export function askForRecoveryKey({ replaces = false } = {}): void {
  openDialog((close) => <RecoveryKeyDialog replaces={replaces} onClose={close} />);
}

function RecoveryKeyDialog({ replaces, onClose }: { replaces: boolean; onClose: () => void }) {
  const { mutate: create, data, isPending } = useCommand('security.newRecoveryKey');
  if (data) return <NewKey recoveryKey={data.recoveryKey} onClose={onClose} />;
  return (
    <Dialog
      title={replaces ? 'Replace the workspace recovery key?' : 'Create a workspace recovery key'}
      onClose={onClose}
      action={{ label: replaces ? 'Replace' : 'Create', run: () => create({}), isPending }}
    >
      <p>
        It unlocks Afterword if you forget the passphrase, and opens your scheduled backups on another
        computer. It is separate from the account recovery key, which signs in to sync.
      </p>
      {replaces && (
        <Banner tone="warning">
          The current key will stop working, except for backups that you have copied elsewhere.
        </Banner>
      )}
    </Dialog>
  );
}

function NewKey(props: { recoveryKey: string; onClose: () => void }) {
  return (
    <ShownKey kind="workspace" {...props}>
      Keep it away from this computer, such as in a password manager or on paper. It is not shown again.
    </ShownKey>
  );
}
