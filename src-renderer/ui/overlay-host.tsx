import { CircleAlert, X } from 'lucide-react';
import { Fragment } from 'react';
import { Button, IconButton } from './button.tsx';
import { lazyComponent } from './lazy.ts';
import { useOverlays } from './overlays.ts';
import { useToasts } from './toast.ts';
import type { Toast } from './toast.ts';
import styles from './toast.module.css';

const Menu = lazyComponent(() => import('./menu.tsx'), 'Menu');

export function OverlayHost() {
  const { dialog, menu } = useOverlays();
  const toasts = useToasts();
  return (
    <>
      {dialog && <Fragment key={dialog.key}>{dialog.content}</Fragment>}

      {menu && <Menu {...menu} onClose={() => useOverlays.setState({ menu: undefined })} />}

      {/* The attribute keeps toasts within reach while a dialog is open. */}
      <section
        className={styles.toasts}
        aria-label="Notifications"
        aria-live="polite"
        data-react-aria-top-layer
      >
        {toasts.map((toast) => (
          <ToastView key={toast.key} toast={toast} />
        ))}
      </section>
    </>
  );
}

function ToastView({ toast: { text, action, isError, close } }: { toast: Toast }) {
  function act() {
    close();
    action?.run();
  }
  return (
    <div className={styles.toast} role={isError ? 'alert' : 'status'}>
      {isError && <CircleAlert className={styles.error} />}
      <span>{text}</span>
      {action && (
        <Button size="small" onPress={act}>
          {action.label}
        </Button>
      )}
      <IconButton icon={X} label="Dismiss" size="small" onPress={close} />
    </div>
  );
}
