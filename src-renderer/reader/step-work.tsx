import { clsx } from 'clsx';
import { diffLines, withoutSigns } from '#shared/diffs.ts';
import { useCodeLines } from '../ui/code-lines.tsx';
import syntax from '../ui/syntax.module.css';
import styles from './steps.module.css';

const ELEMENTS = { '+': 'ins', '-': 'del', ' ': 'span', '': 'small' } as const;

/** Its signs are drawn by the style sheet, so that what is selected or found is the code alone. */
export function Diff({ diff, file, isPlain }: { diff: string; file: string; isPlain: boolean }) {
  const lines = useCodeLines(withoutSigns(diff), file, !isPlain);
  return (
    <pre className={clsx(styles.diff, syntax.syntax)} role="group" aria-label="Diff">
      {diffLines(diff).map(({ sign }, index) => {
        const Line = ELEMENTS[sign];
        return (
          <Line key={index}>
            {lines[index]}
            {'\n'}
          </Line>
        );
      })}
    </pre>
  );
}

export function ErrorLines({ error }: { error: string }) {
  return (
    <pre className={styles.error} role="group" aria-label="Error">
      {`${error}\n`}
    </pre>
  );
}
