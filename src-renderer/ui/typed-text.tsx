import { clsx } from 'clsx';
import { memo } from 'react';
import { CodeBlock } from './code-block.tsx';
import { withPlaceholders } from './placeholders.tsx';
import styles from './markdown.module.css';

const FENCED = /^```([\w+#-]*)[ \t]*\r?\n([^]*?)(?:\r?\n```[ \t]*$|(?![^]))/m;
const BACKTICKED = /(?<!`)`([^`\n]+)`(?!`)/;

/** Text as it was typed, but for its code. Markdown would make headings and italics of a pasted log. */
export const TypedText = memo(function TypedText({ text }: { text: string }) {
  // Splitting gives prose, a language and its code in turn.
  const parts = text.split(FENCED);
  return (
    <div className={clsx(styles.markdown, styles.typed)}>
      {parts.map((part, index) => {
        if (index % 3 === 2)
          return <CodeBlock key={index} code={part} language={parts[index - 1] || undefined} />;
        if (index % 3 === 1 || !part.trim()) return null;
        const pieces = part
          .replace(/^[\r\n]+/, '')
          .trimEnd()
          .split(BACKTICKED);
        return (
          <p key={index} dir="auto">
            {pieces.map((piece, place) =>
              place % 2 ? <code key={place}>{piece}</code> : withPlaceholders(piece),
            )}
          </p>
        );
      })}
    </div>
  );
});
