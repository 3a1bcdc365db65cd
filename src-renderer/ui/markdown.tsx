import type { Element, Text } from 'hast';
import { Image } from 'lucide-react';
import { memo } from 'react';
import type { ReactNode } from 'react';
import ReactMarkdown from 'react-markdown';
import type { Components, Options } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { CodeBlock } from './code-block.tsx';
import styles from './markdown.module.css';

/** Markdown would drop or swallow text in these constructs, so they are left as typed. */
function keepLiteral(this: { data(): object }): void {
  const constructs = ['htmlFlow', 'htmlText', 'definition', 'gfmFootnoteDefinition'];
  const settings: { micromarkExtensions?: object[] } = this.data();
  (settings.micromarkExtensions ??= []).push({ disable: { null: constructs } });
}

const plugins: Options['remarkPlugins'] = [[remarkGfm, { singleTilde: false }], keepLiteral];

const elements: Components = {
  a: ({ href, children }) => <Link href={href}>{children}</Link>,
  img: ({ src, alt }) => (
    <Link href={src}>
      <Image className={styles.image} />
      {alt || src}
    </Link>
  ),
  pre: ({ node }) => {
    const code = node?.children[0] as Element;
    const text = (code.children[0] as Text | undefined)?.value ?? '';
    const language = /language-(\S+)/.exec(String(code.properties.className))?.[1];
    return <CodeBlock code={text.replace(/\n$/, '')} language={language} />;
  },
  table: ({ children }) => (
    <div className={styles.table} tabIndex={0}>
      <table>{children}</table>
    </div>
  ),
  input: ({ checked }) => <input type="checkbox" checked={checked} disabled aria-label="Done" />,
};

interface MarkdownProps {
  text: string;
  /** Replaces how an element is drawn, as for citations. Pass a constant. */
  components?: Components;
}

/** Untrusted text. Tags show as text, images as links, and only web and mail addresses can be followed. */
export const Markdown = memo(function Markdown({ text, components }: MarkdownProps) {
  return (
    <div className={styles.markdown}>
      <ReactMarkdown remarkPlugins={plugins} components={{ ...elements, ...components }}>
        {text}
      </ReactMarkdown>
    </div>
  );
});

export function Link({ href = '', children }: { href?: string | undefined; children: ReactNode }) {
  return /^(https?|mailto):/i.test(href) ? (
    <a href={href} title={href} target="_blank" rel="noreferrer">
      {children}
    </a>
  ) : (
    <span title={href}>{children}</span>
  );
}
