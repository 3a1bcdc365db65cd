import { Copy, Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { choosePath } from '../client/files.ts';
import { perform } from '../client/operations.ts';
import { Banner } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { copyText, toast } from '../ui/toast.ts';
import styles from './security.module.css';

/** The two keys look alike, so each is shown with a word on the other. */
const OTHER_KEY = {
  account: 'The workspace recovery key (Settings → Security) is a separate key, for the lock and backups.',
  workspace: 'If you sync, the account recovery key (Settings → Account) is a separate key.',
};

interface ShownKeyProps {
  kind: keyof typeof OTHER_KEY;
  recoveryKey: string;
  onClose: () => void;
  children: ReactNode;
}

/** A recovery key to be saved elsewhere. The children say what it is for. */
export function ShownKey({ kind, recoveryKey, onClose, children }: ShownKeyProps) {
  const name = `${kind} recovery key`;
  async function save() {
    const file = await choosePath({
      kind: 'save',
      title: `Save the ${name}`,
      suggestion: `Afterword ${name}.txt`,
    });
    if (file && (await perform('security.saveRecoveryKey', { recoveryKey, file }))) toast('Saved');
  }
  return (
    <Dialog title={`Save your ${name}`} closeLabel="I have saved it" isDismissable={false} onClose={onClose}>
      <p>{children}</p>
      <code className={styles.key}>{recoveryKey}</code>
      <div className={styles.buttons}>
        <Button icon={Copy} onPress={() => copyText(recoveryKey)}>
          Copy
        </Button>
        <Button icon={Download} onPress={() => void save()}>
          Save to a file…
        </Button>
      </div>
      <Banner>{OTHER_KEY[kind]} Keep both, because each opens something else.</Banner>
    </Dialog>
  );
}
