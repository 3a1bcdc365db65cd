import styles from './search.module.css';

const TIPS = [
  ['why did we drop redis', 'Words, or a whole question'],
  ['"connection pool"', 'A phrase'],
  ['timeout -redis', 'Without chats that say this'],
  ['edited:src/app.ts', 'Chats that edited a file'],
  ['ran:"git rebase"', 'Chats that ran a command'],
  ['1a2b3c4  pull/482', 'The chat that made a commit or a pull request'],
  ['in:errors ENOENT', 'Errors, if you keep them, and what worked next'],
  ['from:me after:7d', 'Your prompts of the past week'],
];

export function SearchTips() {
  return (
    <dl className={styles.tips} aria-label="Ways to search">
      {TIPS.map(([example, meaning]) => (
        <div key={example}>
          <dt>
            <code>{example}</code>
          </dt>
          <dd>{meaning}</dd>
        </div>
      ))}
    </dl>
  );
}
