import { useRef } from 'react';
import type { MouseEvent, ReactNode } from 'react';
import { ModalOverlay } from 'react-aria-components';
import styles from './dialog.module.css';

interface BackdropProps {
  isDismissable?: boolean;
  onClose: () => void;
  children: ReactNode;
}

/** A click on it closes its dialog. The second half of a double click does not: the first put the dialog there, or resized it. */
export function Backdrop({ isDismissable = true, onClose, children }: BackdropProps) {
  const isRepeated = useRef(false);
  function onMouseDown(event: MouseEvent) {
    isRepeated.current = event.detail > 1;
    // It would take the focus out of the dialog, and Escape with it.
    if (event.target === event.currentTarget) event.preventDefault();
  }
  return (
    <ModalOverlay
      isOpen
      onOpenChange={onClose}
      isDismissable={isDismissable}
      isKeyboardDismissDisabled={!isDismissable}
      shouldCloseOnInteractOutside={() => !isRepeated.current}
      onMouseDown={onMouseDown}
      className={styles.overlay}
    >
      {children}
    </ModalOverlay>
  );
}
