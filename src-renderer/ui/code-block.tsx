import { useQuery } from '@tanstack/react-query';
import type { Root } from 'hast';
import { toJsxRuntime } from 'hast-util-to-jsx-runtime';
import { Copy } from 'lucide-react';
import type { ReactNode } from 'react';
import { Fragment, jsx, jsxs } from 'react/jsx-runtime';
import { IconButton } from './button.tsx';
import { copyText } from './toast.ts';
import styles from './code-block.module.css';

/** Longer code stays plain, as drawing its thousands of tokens would stall scrolling. */
const LONGEST_HIGHLIGHTED = 12_000;

export function CodeBlock({ code, language }: { code: string; language?: string | undefined }) {
  const highlighted = useQuery({
    queryKey: ['highlight', language, code],
    queryFn: () => highlight(code, language),
    enabled: language !== undefined && code.length <= LONGEST_HIGHLIGHTED,
    structuralSharing: false,
  });
  return (
    <div className={styles.block}>
      <pre tabIndex={0}>
        <code>{highlighted.data ?? code}</code>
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

let highlighter: Worker | undefined;

/** On a thread of its own, because a grammar takes tens of milliseconds to compile. */
async function highlight(code: string, language: string | undefined): Promise<ReactNode> {
  highlighter ??= new Worker(new URL('./highlighter-thread.ts', import.meta.url), { type: 'module' });
  const { port1, port2 } = new MessageChannel();
  highlighter.postMessage({ code, language }, [port2]);
  const { data: tree } = await new Promise<MessageEvent<Root | null>>(
    (resolve) => (port1.onmessage = resolve),
  );
  port1.close();
  return tree && toJsxRuntime(tree, { Fragment, jsx, jsxs });
}
