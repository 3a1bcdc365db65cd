import { Copy } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '../ui/button.tsx';
import { copyText } from '../ui/toast.ts';
import styles from './security.module.css';

/** A key to be saved elsewhere. The children are further ways to save it. */
export function ShownKey({ value, children }: { value: string; children?: ReactNode }) {
  return (
    <>
      <code className={styles.key}>{value}</code>
      <div className={styles.buttons}>
        <Button icon={Copy} onPress={() => copyText(value)}>
          Copy
        </Button>
        {children}
      </div>
    </>
  );
}
