import {
  ChevronRight,
  CircleX,
  Eye,
  GitCommitHorizontal,
  GitPullRequest,
  Pencil,
  Search,
  Terminal,
  Wrench,
} from 'lucide-react';
import type { ToolStep } from '#shared/model.ts';
import { navigate } from '../frame/navigation.ts';
import { filterTerm } from '../search/filter-terms.ts';
import type { FoldableProps } from './message-text.tsx';
import { Diff, ErrorLines } from './step-work.tsx';
import folds from './message.module.css';
import styles from './steps.module.css';

const STEPS = {
  command: { Icon: Terminal, verb: 'Ran' },
  edit: { Icon: Pencil, verb: 'Edited' },
  read: { Icon: Eye, verb: 'Read' },
  other: { Icon: Wrench, verb: 'Used' },
};

/** The diffs of later steps stay plain, as drawing all their tokens would stall the page. */
const HIGHLIGHTED_STEPS = 60;

export function ToolLine({ message: { text, steps = [] }, isOpen, onToggle }: FoldableProps) {
  // Such as a question that the agent asked in a dialog. It has nothing to unfold, so it is shown whole.
  if (steps.length === 0)
    return (
      <p className={folds.aside} data-text>
        {text}
      </p>
    );
  return (
    <>
      <button className={folds.fold} aria-expanded={isOpen} onClick={onToggle}>
        <ChevronRight className={folds.chevron} />
        <span className={isOpen ? undefined : 'truncate'}>{text}</span>
      </button>
      {isOpen && (
        <ol className={styles.steps} data-text>
          {steps.map((step, index) => (
            <Step key={index} step={step} isPlain={index >= HIGHLIGHTED_STEPS} />
          ))}
        </ol>
      )}
    </>
  );
}

/** Its text is that of `shownOfStep`, which find counts in. */
function Step({ step, isPlain }: { step: ToolStep; isPlain: boolean }) {
  const { kind, detail, outcome, commits = [], pullRequests = [], error, diff } = step;
  const { Icon, verb } = outcome === 'failed' ? { Icon: CircleX, verb: 'Failed' } : STEPS[kind];
  return (
    <li data-outcome={outcome}>
      <div className={styles.call}>
        <Icon role="img" aria-label={verb} />
        <code>{`${detail}\n`}</code>
        {(kind === 'edit' || kind === 'read') && (
          <button
            title="Chats that edited this file"
            onClick={() => navigate({ name: 'search', query: filterTerm('edited', detail) })}
          >
            <Search />
          </button>
        )}
      </div>
      {commits.map(({ hash, subject }) => (
        <div key={hash} className={styles.made}>
          <GitCommitHorizontal role="img" aria-label="Committed" />
          <code>{`${hash} ${subject}\n`}</code>
        </div>
      ))}
      {pullRequests.map(({ url }) => (
        <div key={url} className={styles.made}>
          <GitPullRequest role="img" aria-label="Opened" />
          <code>{`${url}\n`}</code>
        </div>
      ))}
      {error && <ErrorLines error={error} />}
      {diff && <Diff diff={diff} file={detail} isPlain={isPlain} />}
    </li>
  );
}
