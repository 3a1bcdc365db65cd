import { Download } from 'lucide-react';
import { call } from '../client/client.ts';
import { perform, useCommand } from '../client/operations.ts';
import { Banner } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { openDialog } from '../ui/overlays.ts';
import { toast } from '../ui/toast.ts';
import { ShownKey } from './shown-key.tsx';

export function askForRecoveryKey({ replaces = false } = {}): void {
  openDialog((close) => <RecoveryKeyDialog replaces={replaces} onClose={close} />);
}

function RecoveryKeyDialog({ replaces, onClose }: { replaces: boolean; onClose: () => void }) {
  const { mutate: create, data, isPending } = useCommand('security.newRecoveryKey');
  if (data) return <NewKey recoveryKey={data.recoveryKey} onClose={onClose} />;
  return (
    <Dialog
      title={replaces ? 'Replace the recovery key?' : 'Create a recovery key'}
      onClose={onClose}
      action={{ label: replaces ? 'Replace' : 'Create', run: () => create({}), isPending }}
    >
      <p>
        It unlocks Afterword if you forget the passphrase, and opens your scheduled backups on another
        computer.
      </p>
      {replaces && (
        <Banner tone="warning">
          The current key will stop working, except for backups that you have copied elsewhere.
        </Banner>
      )}
    </Dialog>
  );
}

function NewKey({ recoveryKey, onClose }: { recoveryKey: string; onClose: () => void }) {
  async function save() {
    const file = await call('desktop.choosePath', {
      kind: 'save',
      title: 'Save the recovery key',
      suggestion: 'Afterword recovery key.txt',
    });
    if (file && (await perform('security.saveRecoveryKey', { recoveryKey, file }))) toast('Saved');
  }
  return (
    <Dialog
      title="Save your recovery key"
      closeLabel="I have saved it"
      isDismissable={false}
      onClose={onClose}
    >
      <p>
        Keep it away from this computer, such as in a password manager or on paper. It is not shown again.
      </p>
      <ShownKey value={recoveryKey}>
        <Button icon={Download} onPress={() => void save()}>
          Save to a file…
        </Button>
      </ShownKey>
    </Dialog>
  );
}
