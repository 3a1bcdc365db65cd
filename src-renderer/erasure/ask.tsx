import type { Selection } from '#shared/api/erasure.ts';
import { openDialog } from '../ui/overlays.ts';
import { DeleteDialog } from './delete-dialog.tsx';
import { ForgetDialog } from './forget-dialog.tsx';

/** Resolves to whether they were deleted. Loaded on first use. */
export function askToDelete(selection: Selection): Promise<boolean> {
  return new Promise((resolve) =>
    openDialog((close) => (
      <DeleteDialog
        selection={selection}
        onClose={(deleted) => {
          close();
          resolve(deleted);
        }}
      />
    )),
  );
}

/** "Remove everywhere", for text selected in the reader. */
export function askToForget(text: string): void {
  openDialog((close) => <ForgetDialog selected={text} onClose={close} />);
}
