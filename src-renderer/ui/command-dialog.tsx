import type { ReactNode } from 'react';
import type { Input, OperationName, Output } from '#shared/api/index.ts';
import { useCommand } from '../client/operations.ts';
import { Dialog } from './dialog.tsx';

interface CommandDialogProps<Name extends OperationName> {
  title: string;
  /** Of the main button. */
  label: string;
  command: Name;
  /** False while the form is incomplete. */
  input: Input<Name> | false;
  danger?: boolean;
  closeLabel?: string;
  onDone?: ((output: Output<Name>) => unknown) | undefined;
  onClose: () => void;
  children: ReactNode;
}

/** A form that runs one command. It closes on success, and otherwise says what went wrong. */
export function CommandDialog<Name extends OperationName>({
  label,
  command,
  input,
  danger = false,
  onDone,
  onClose,
  children,
  ...dialog
}: CommandDialogProps<Name>) {
  const { mutateAsync, isPending, error } = useCommand(command, { showsError: true });
  function onSuccess(output: Output<Name>) {
    onClose();
    onDone?.(output);
  }
  // `mutate` would drop the output if the dialog had been closed meanwhile, and that may be a new recovery key.
  const run = () => input && mutateAsync(input).then(onSuccess, () => {});
  return (
    <Dialog
      {...dialog}
      error={error}
      onClose={onClose}
      action={{ label, run, danger, isPending, isDisabled: !input }}
    >
      {children}
    </Dialog>
  );
}
