import { needsRestore } from '#shared/storage-fault.ts';
import type { StorageFault } from '#shared/storage-fault.ts';
import { useCommand } from '../client/operations.ts';
import { Button } from '../ui/button.tsx';
import { lazyComponent } from '../ui/lazy.ts';
import { openDialog } from '../ui/overlays.ts';

const RestoreDialog = lazyComponent(() => import('../backup/restore-dialog.tsx'), 'RestoreDialog');

export function askToRestore(): void {
  openDialog((close) => <RestoreDialog onClose={close} />);
}

/** The button that does what a fault's remedy says, where Afterword can. */
export function FaultRemedy({ fault, size }: { fault: StorageFault; size?: 'small' }) {
  const { mutate: retry, isPending } = useCommand('workspace.retry');
  const look = size ? { size } : ({ variant: 'primary' } as const);
  if (fault.kind === 'newer' || fault.kind === 'frozen') return null;
  return needsRestore(fault) ? (
    <Button {...look} onPress={askToRestore}>
      Restore a backup…
    </Button>
  ) : (
    <Button {...look} isPending={isPending} onPress={() => retry({})}>
      Try again
    </Button>
  );
}
