import { Image } from 'lucide-react';
import MarkdownIt from 'markdown-it';
import type { Token } from 'markdown-it';
import { createElement, Fragment, memo } from 'react';
import type { ComponentType, ReactNode } from 'react';
import { CodeBlock } from './code-block.tsx';
import { withPlaceholders } from './placeholders.tsx';
import styles from './markdown.module.css';

// A reference definition is not shown, which would lose a line such as "[error]: timeout".
const parser = new MarkdownIt({ html: false, linkify: true }).disable('reference');

/** A table cell with more characters than this is not squeezed to the width of its longest word. */
const SHORT_CELL = 20;

interface LinkProps {
  href?: string | undefined;
  children?: ReactNode;
}

interface MarkdownProps {
  text: string;
  /** Replaces how links are drawn, as for citations. Pass a constant. */
  components?: { a: ComponentType<LinkProps> };
}

/** Untrusted text. It never becomes HTML: tags show as text, images as links, and only web and mail addresses can be followed. */
export const Markdown = memo(function Markdown({ text, components }: MarkdownProps) {
  return createElement(
    'div',
    { className: styles.markdown },
    ...draw(parser.parse(text, {}), components?.a ?? Link),
  );
});

export function Link({ href = '', children }: LinkProps) {
  return /^(https?|mailto):/i.test(href) ? (
    <a href={href} title={href} target="_blank" rel="noreferrer">
      {children}
    </a>
  ) : (
    <span title={href} className={styles.localLink}>
      {children}
    </span>
  );
}

/** Folds the parser's flat list of opening, closing and lone tokens into elements. */
function draw(tokens: Token[], Anchor: ComponentType<LinkProps>): ReactNode[] {
  const enclosing: { opener: Token; siblings: ReactNode[] }[] = [];
  let nodes: ReactNode[] = [];
  for (const token of tokens) {
    if (token.nesting === 1) {
      enclosing.push({ opener: token, siblings: nodes });
      nodes = [];
    } else if (token.nesting === 0) {
      if (enclosing.at(-2)?.opener.tag === 'li') nodes.push(takeTaskMark(token));
      const parent = enclosing.at(-1)?.opener;
      if (parent?.tag === 'td' && token.content.length > SHORT_CELL) parent.attrSet('data-long', 'true');
      nodes.push(drawLone(token, Anchor));
    } else {
      const { opener, siblings } = enclosing.pop() as (typeof enclosing)[number];
      siblings.push(drawAround(opener, createElement(Fragment, null, ...nodes), Anchor));
      nodes = siblings;
    }
  }
  return nodes;
}

function drawAround(opener: Token, children: ReactNode, Anchor: ComponentType<LinkProps>): ReactNode {
  switch (opener.tag) {
    case 'a':
      return <Anchor href={attribute(opener, 'href')}>{children}</Anchor>;
    case 'ol':
      return <ol start={Number(attribute(opener, 'start') ?? 1)}>{children}</ol>;
    case 'table':
      return (
        <div className={styles.table} tabIndex={0}>
          <table>{children}</table>
        </div>
      );
    case 'th':
    case 'td':
      return (
        <opener.tag
          data-align={attribute(opener, 'style')?.split(':')[1]}
          data-long={attribute(opener, 'data-long')}
        >
          {children}
        </opener.tag>
      );
    case 'p':
      return opener.hidden ? children : <p dir="auto">{children}</p>;
    default:
      return createElement(opener.tag, null, children);
  }
}

function drawLone(token: Token, Anchor: ComponentType<LinkProps>): ReactNode {
  switch (token.type) {
    case 'inline':
      return createElement(Fragment, null, ...draw(token.children ?? [], Anchor));
    case 'code_inline':
      return <code>{token.content}</code>;
    case 'fence':
    case 'code_block':
      return (
        <CodeBlock code={token.content.replace(/\n$/, '')} language={/[\w+#-]+/.exec(token.info)?.[0]} />
      );
    case 'image':
      return (
        <Link href={attribute(token, 'src')}>
          <Image className={styles.image} />
          {token.content || attribute(token, 'src')}
        </Link>
      );
    case 'softbreak':
    case 'hardbreak':
      return <br />;
    case 'hr':
      return <hr />;
    default:
      return withPlaceholders(token.content);
  }
}

/** Takes a leading `[ ]` or `[x]` out of a list item's text, and returns a check box for it. */
function takeTaskMark({ children, content }: Token): ReactNode {
  const [first] = children ?? [];
  if (!first || !/^\[[ xX]\] /.test(content) || first.type !== 'text') return null;
  first.content = first.content.slice('[x]'.length);
  return <input type="checkbox" checked={content[1] !== ' '} disabled aria-label="Done" />;
}

function attribute(token: Token, name: string): string | undefined {
  return token.attrGet(name)?.toString();
}
