import { Copy } from 'lucide-react';
import { IconButton } from './button.tsx';
import { copyText } from './toast.ts';
import styles from './code-block.module.css';

export function CodeBlock({ code, language }: { code: string; language?: string | undefined }) {
  return (
    <div className={styles.block} data-language={language}>
      <pre tabIndex={0}>
        <code>{code}</code>
      </pre>
      <IconButton
        icon={Copy}
        label="Copy code"
        size="small"
        className={styles.copy}
        onPress={() => copyText(code)}
      />
    </div>
  );
}
