import { ChevronRight, Eye, Pencil, Search, Terminal, Wrench } from 'lucide-react';
import { navigate } from '../frame/navigation.ts';
import { filterTerm } from '../search/filter-terms.ts';
import type { FoldableProps } from './message-text.tsx';
import styles from './message.module.css';

const STEPS = {
  command: { Icon: Terminal, verb: 'Ran' },
  edit: { Icon: Pencil, verb: 'Edited' },
  read: { Icon: Eye, verb: 'Read' },
  other: { Icon: Wrench, verb: 'Used' },
};

export function ToolLine({ message: { text, steps = [] }, isOpen, onToggle }: FoldableProps) {
  // Such as a question that the agent asked in a dialog. It has nothing to unfold, so it is shown whole.
  if (steps.length === 0)
    return (
      <p className={styles.aside} data-text>
        {text}
      </p>
    );
  return (
    <>
      <button className={styles.fold} aria-expanded={isOpen} onClick={onToggle}>
        <ChevronRight className={styles.chevron} />
        <span className={isOpen ? undefined : 'truncate'}>{text}</span>
      </button>
      {isOpen && (
        <ol className={styles.steps} data-text>
          {steps.map(({ kind, detail }, index) => {
            const { Icon, verb } = STEPS[kind];
            return (
              <li key={index}>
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
              </li>
            );
          })}
        </ol>
      )}
    </>
  );
}
