import { toJsxRuntime } from 'hast-util-to-jsx-runtime';
import { Copy } from 'lucide-react';
import { useMemo } from 'react';
import { Fragment, jsx, jsxs } from 'react/jsx-runtime';
import { IconButton } from './button.tsx';
import { useHighlighted } from './highlight.ts';
import { copyText } from './toast.ts';
import styles from './code-block.module.css';
import syntax from './syntax.module.css';

/** Longer code stays plain, as drawing its thousands of tokens would stall scrolling. */
const LONGEST_HIGHLIGHTED = 12_000;

export function CodeBlock({ code, language }: { code: string; language?: string | undefined }) {
  const tree = useHighlighted(code, language, code.length <= LONGEST_HIGHLIGHTED);
  const highlighted = useMemo(() => tree && toJsxRuntime(tree, { Fragment, jsx, jsxs }), [tree]);
  return (
    <div className={styles.block}>
      <pre tabIndex={0} className={syntax.syntax}>
        <code>{highlighted ?? code}</code>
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
