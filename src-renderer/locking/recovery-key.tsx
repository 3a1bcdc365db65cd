import { Banner } from '../ui/banner.tsx';
import { CommandDialog } from '../ui/command-dialog.tsx';
import { openDialog } from '../ui/overlays.ts';
import { ShownKey } from './shown-key.tsx';

export function askForRecoveryKey({ replaces = false } = {}): void {
  openDialog((close) => (
    <CommandDialog
      title={replaces ? 'Replace the workspace recovery key?' : 'Create a workspace recovery key'}
      label={replaces ? 'Replace' : 'Create'}
      command="security.newRecoveryKey"
      input={{}}
      onDone={showNewKey}
      onClose={close}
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
    </CommandDialog>
  ));
}

function showNewKey({ recoveryKey }: { recoveryKey: string }): void {
  openDialog((close) => (
    <ShownKey kind="workspace" recoveryKey={recoveryKey} onClose={close}>
      Keep it away from this computer, such as in a password manager or on paper. It is not shown again.
    </ShownKey>
  ));
}
