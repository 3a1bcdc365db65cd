import { VisuallyHidden } from 'react-aria-components';
import { Dialog } from '../ui/dialog.tsx';
import { Keys } from '../ui/keys.tsx';
import { SHORTCUT_GROUPS } from './shortcuts.ts';
import styles from './shortcuts-dialog.module.css';

export function ShortcutsDialog({ onClose }: { onClose: () => void }) {
  return (
    <Dialog title="Keyboard shortcuts" onClose={onClose} wide>
      <div className={styles.groups}>
        {Object.entries(SHORTCUT_GROUPS).map(([title, shortcuts]) => (
          <section key={title}>
            <h3>{title}</h3>
            {Object.values(shortcuts).map(({ keys, label }) => (
              <p key={keys}>
                {label.replace('…', '')}
                <Keys keys={keys} />
                <VisuallyHidden elementType="span">{keys}</VisuallyHidden>
              </p>
            ))}
          </section>
        ))}
      </div>
    </Dialog>
  );
}
