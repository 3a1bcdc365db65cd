import { useVirtualizer } from '@tanstack/react-virtual';
import { clsx } from 'clsx';
import { FileQuestion } from 'lucide-react';
import { useMemo, useRef, useState } from 'react';
import type { FileChange } from '#shared/api/work.ts';
import { describeChange } from '#shared/blame.ts';
import { shownLine } from '#shared/markdown/shown.ts';
import { baseName, nameFirst } from '#shared/paths.ts';
import { useOperation } from '../client/operations.ts';
import { openChat } from '../frame/navigation.ts';
import { Banner } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { useCodeLines } from '../ui/code-lines.tsx';
import { Page } from '../ui/layout.tsx';
import { SourceIcon } from '../ui/marks.tsx';
import { EmptyState, Loaded } from '../ui/states.tsx';
import { RelativeTime } from '../ui/time.tsx';
import { placed } from '../ui/virtual.ts';
import syntax from '../ui/syntax.module.css';
import styles from './file.module.css';

const LINE_HEIGHT = 24;
const LONGEST_HIGHLIGHTED = 200_000;

const covers = ({ lines }: FileChange, line: number) =>
  lines.some(([first, last]) => line >= first && line <= last);

/** A file as it is now, with the chat behind each line. */
export function FileScreen({ file, chat }: { file: string; chat?: string | undefined }) {
  const query = useOperation('work.file', { file, chat });
  const [line, setLine] = useState<number>();
  return (
    <Page fill title={<span title={query.data?.file}>{nameFirst(file)}</span>}>
      {query.data?.text === null && query.data.changes.length > 0 && (
        <Banner flush>
          Only its changes are shown, because the file is not on this computer or may hold credentials.
        </Banner>
      )}
      <Loaded query={query}>
        {({ text, changes }) =>
          changes.length === 0 ? (
            <EmptyState icon={FileQuestion} title="No chat is known to have changed this file" />
          ) : (
            <div className={styles.panes}>
              {text !== null && (
                <Code file={file} text={text} changes={changes} chosen={line} onChoose={setLine} />
              )}
              <Changes file={file} changes={changes} line={line} onShowAll={() => setLine(undefined)} />
            </div>
          )
        }
      </Loaded>
    </Page>
  );
}

interface CodeProps {
  file: string;
  text: string;
  changes: FileChange[];
  chosen: number | undefined;
  onChoose: (line: number) => void;
}

function Code({ file, text, changes, chosen, onChoose }: CodeProps) {
  const lines = useCodeLines(text, file, text.length <= LONGEST_HIGHLIGHTED);
  const known = useMemo(() => changes.filter(({ evidence }) => evidence !== 'path'), [changes]);
  const authorOf = (line: number) => known.find((change) => covers(change, line));
  const scroller = useRef<HTMLDivElement>(null);
  const rows = useVirtualizer({
    count: lines.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => LINE_HEIGHT,
    overscan: 20,
  });
  return (
    <div
      ref={scroller}
      className={clsx(styles.code, syntax.syntax)}
      role="group"
      aria-label="Lines"
      tabIndex={0}
    >
      <div style={{ position: 'relative', height: rows.getTotalSize() }}>
        {rows.getVirtualItems().map((item) => {
          const line = item.index + 1;
          const author = authorOf(line);
          return (
            <div
              key={line}
              className={styles.line}
              style={placed(item)}
              data-known={Boolean(author)}
              data-chosen={line === chosen}
            >
              <span className="truncate">{author !== authorOf(line - 1) && author?.title}</span>
              <button
                aria-label={`Line ${line}: ${author?.title ?? 'no chat'}`}
                onClick={() => onChoose(line)}
              >
                {line}
              </button>
              <code onClick={() => onChoose(line)}>{lines[item.index]}</code>
            </div>
          );
        })}
      </div>
    </div>
  );
}

function Changes({
  file,
  changes,
  line,
  onShowAll,
}: {
  file: string;
  changes: FileChange[];
  line: number | undefined;
  onShowAll: () => void;
}) {
  const shown = line === undefined ? changes : changes.filter((change) => covers(change, line));
  return (
    <section className={styles.changes} aria-label="Changes">
      <header>
        <h2>{line === undefined ? 'All changes' : `Line ${line}`}</h2>
        {line !== undefined && (
          <Button size="small" variant="quiet" onPress={onShowAll}>
            Show all
          </Button>
        )}
      </header>
      {shown.length === 0 && <p className="muted">No chat is known to have made this line.</p>}
      {shown.map((change, index) => (
        <Change key={change.messageId} file={file} change={change} above={shown[index - 1]} />
      ))}
    </section>
  );
}

/** One prompt often leads to many changes, so this leaves out the chat and the prompt of the change above. */
function Change({
  file,
  change,
  above,
}: {
  file: string;
  change: FileChange;
  above: FileChange | undefined;
}) {
  const { chatId, messageId, source, title, at, prompt, reason } = change;
  const isSameChat = above?.chatId === chatId;
  return (
    <button
      className={styles.change}
      data-same-chat={isSameChat}
      // A run of tools may have changed many files, and opens on the mark.
      onClick={() => openChat({ chat: chatId, message: messageId, highlight: [baseName(file)] })}
    >
      {!isSameChat && (
        <span className={styles.heading}>
          <SourceIcon source={source} />
          <strong className="truncate">{title}</strong>
          <RelativeTime at={at} className="muted" />
        </span>
      )}
      {prompt && !(isSameChat && above.prompt === prompt) && (
        <span className={clsx(styles.said, styles.prompt)}>
          <b>You</b> {prompt}
        </span>
      )}
      <span className={styles.said}>
        <b>{describeChange(change)}</b> {reason && shownLine(reason, 'assistant')}
      </span>
    </button>
  );
}
