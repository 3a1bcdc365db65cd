import type { FormEvent, ReactNode } from 'react';
import { Dialog as AriaDialog, Heading, Modal } from 'react-aria-components';
import { Backdrop } from './backdrop.tsx';
import { Banner } from './banner.tsx';
import { Button } from './button.tsx';
import styles from './dialog.module.css';

interface DialogProps {
  title: string;
  onClose: () => void;
  /** The main button, which Enter in a field also presses. Without it there is only "Close". */
  action?: { label: string; run: () => unknown; danger?: boolean; isDisabled?: boolean; isPending?: boolean };
  /** Why the action failed. */
  error?: Error | null;
  closeLabel?: string;
  /** A lesser button, at the other end of their row. */
  aside?: ReactNode;
  /** False where a stray click or Escape would lose something, such as a recovery key. It also disables "Cancel". */
  isDismissable?: boolean;
  wide?: boolean;
  children: ReactNode;
}

/** Open for as long as it is rendered. */
export function Dialog({
  title,
  onClose,
  action,
  error,
  closeLabel,
  aside,
  isDismissable = true,
  wide,
  children,
}: DialogProps) {
  function submit(event: FormEvent) {
    event.preventDefault();
    if (!action?.isDisabled && !action?.isPending) action?.run();
  }
  return (
    <Backdrop isDismissable={isDismissable} onClose={onClose}>
      <Modal className={styles.modal} data-wide={wide}>
        <AriaDialog role={action?.danger ? 'alertdialog' : 'dialog'} className={styles.dialog}>
          <form onSubmit={submit}>
            <Heading slot="title" className={styles.title}>
              {title}
            </Heading>
            <div className={styles.body}>
              {children}
              {error && <Banner tone="danger">{error.message}</Banner>}
            </div>
            <div className={styles.buttons}>
              {aside && <div className={styles.aside}>{aside}</div>}
              <Button onPress={onClose} isDisabled={action && !isDismissable}>
                {closeLabel ?? (action ? 'Cancel' : 'Close')}
              </Button>
              {action && (
                <Button
                  type="submit"
                  variant={action.danger ? 'danger' : 'primary'}
                  isDisabled={action.isDisabled}
                  isPending={action.isPending}
                >
                  {action.label}
                </Button>
              )}
            </div>
          </form>
        </AriaDialog>
      </Modal>
    </Backdrop>
  );
}
