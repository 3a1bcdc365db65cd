import { ChevronRight } from 'lucide-react';
import { formOf } from '#shared/markdown/shown.ts';
import type { Message } from '#shared/model.ts';
import { count } from '#shared/text.ts';
import { Markdown } from '../ui/markdown.tsx';
import { foldedPart } from './folding.ts';
import { useView } from './view.ts';
import styles from './message.module.css';

export interface FoldableProps {
  message: Message;
  isOpen: boolean;
  onToggle: () => void;
}

export function MessageText({ message: { role, text }, isOpen, onToggle }: FoldableProps) {
  const part = foldedPart(text, role);
  const isFolded = part !== undefined && !isOpen;
  const showsSource = useView((view) => view.showsSource);
  return (
    <>
      <div className={isFolded ? styles.folded : undefined} data-text>
        <Markdown text={isFolded ? part : text} form={formOf(role, showsSource)} />
      </div>
      {part !== undefined && (
        <button className={styles.fold} aria-expanded={isOpen} onClick={onToggle}>
          <ChevronRight className={styles.chevron} />
          {isOpen ? 'Show less' : `Show all ${sizeOf(text)}`}
        </button>
      )}
    </>
  );
}

function sizeOf(text: string): string {
  const lines = text.split('\n').length;
  return lines > 10 ? count(lines, 'line') : count(text.length, 'character');
}
