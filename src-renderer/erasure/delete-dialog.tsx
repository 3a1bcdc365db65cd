import { useState } from 'react';
import type { ErasurePreview, Selection } from '#shared/api/erasure.ts';
import { UNDO_SECONDS } from '#shared/erasure.ts';
import { placeName } from '#shared/paths.ts';
import { count } from '#shared/text.ts';
import { perform, useCommand, useOperation } from '../client/operations.ts';
import { useWrittenFiles } from '../handoff/written-files.tsx';
import { Banner } from '../ui/banner.tsx';
import { Checkbox } from '../ui/choices.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { SourceIcon } from '../ui/marks.tsx';
import { toast } from '../ui/toast.ts';
import { useFoldedChoices } from './folded-choices.tsx';
import { useMadeFromChoices } from './made-from-choices.tsx';
import { OutOfReach } from './out-of-reach.tsx';
import styles from './erasure.module.css';

const CHATS_LISTED = 4;

interface DeleteDialogProps {
  selection: Selection;
  onClose: (deleted: boolean) => void;
}

export function DeleteDialog({ selection: named, onClose }: DeleteDialogProps) {
  const begin = useCommand('erasure.begin', { showsError: true });
  const folded = useFoldedChoices(named.chats, { isDeleting: begin.isPending || begin.isSuccess });
  const selection = { ...named, chats: folded.chats };
  const preview = useOperation('erasure.preview', selection, {
    live: false,
    enabled: folded.isKnown,
    keepPrevious: true,
  });
  const written = useWrittenFiles({ selection });
  const [titles, setTitles] = useState<string[]>([]);
  const madeFrom = useMadeFromChoices(preview.data?.madeFrom);
  const error = begin.error ?? folded.error ?? preview.error;
  const { amount, noun } = subjectOf(named);

  function run() {
    begin.mutate(
      { ...selection, titles, notes: [...(selection.notes ?? []), ...madeFrom.notes] },
      {
        onSuccess({ deletion }) {
          offerUndo(count(amount, noun), deletion);
          written.removeChosen();
          onClose(true);
        },
      },
    );
  }

  return (
    <Dialog
      title={amount === 1 ? `Delete this ${noun}?` : `Delete ${count(amount, noun)}?`}
      // Closing while it runs would lose the chance to undo.
      onClose={() => begin.isPending || onClose(false)}
      action={{
        label: 'Delete for good',
        danger: true,
        run,
        isPending: begin.isPending,
        isDisabled: !preview.data || preview.isPlaceholderData || written.isLooking,
      }}
    >
      {preview.data?.excerpt && <blockquote className={styles.excerpt}>{preview.data.excerpt}</blockquote>}
      {selection.notes?.length === 1 && <NoteExcerpt id={selection.notes[0]} />}
      {preview.data && <Affected {...preview.data} />}
      {folded.offer}
      <p>
        {amount === 1 ? 'It is' : 'They are'} erased from this workspace, its scheduled backups and your
        synced devices, and never imported again. You have {UNDO_SECONDS} seconds to undo.
      </p>
      {preview.data && <Consequences {...preview.data} />}
      {preview.data && <TitleChoices {...preview.data} chosen={titles} onChange={setTitles} />}
      {madeFrom.offer}
      {written.offer}
      <OutOfReach chats={preview.data?.affected.map(({ id }) => id)} notes={selection.notes} />
      {error && <Banner tone="danger">Nothing was deleted. {error.message}</Banner>}
    </Dialog>
  );
}

function subjectOf({ chats = [], notes = [], messages = [] }: Selection) {
  if (chats.length > 0) return { amount: chats.length, noun: 'chat' };
  return notes.length > 0
    ? { amount: notes.length, noun: 'note' }
    : { amount: messages.length, noun: 'message' };
}

let withdrawUndo = () => {};

/** Only the latest deletion can be undone. */
function offerUndo(what: string, deletion: string): void {
  async function undo() {
    if (await perform('erasure.undo', { deletion })) toast(`Restored ${what}`);
  }
  withdrawUndo();
  withdrawUndo = toast(`Deleted ${what}`, {
    durationMs: UNDO_SECONDS * 1000,
    action: { label: 'Undo', run: undo },
  });
}

/** Many notes share a name such as MEMORY.md. */
function NoteExcerpt({ id }: { id: string | undefined }) {
  const note = useOperation('notes.list').data?.find((each) => each.id === id);
  if (!note) return null;
  return (
    <blockquote className={styles.excerpt}>
      <strong>{[placeName(note), note.name].filter(Boolean).join(' · ')}</strong>
      <br />
      {note.preview}
    </blockquote>
  );
}

function Affected({ affected, affectedCount, chats, emptied }: ErasurePreview) {
  const isOfMessages = chats === emptied;
  if (isOfMessages && affectedCount <= 1) return null;
  const listed = affected.slice(0, CHATS_LISTED);
  return (
    <div className={styles.chats}>
      {isOfMessages && <div className="muted">This reaches {count(affectedCount, 'chat')}:</div>}
      {listed.map(({ id, source, title }) => (
        <div key={id} className={styles.chat}>
          <SourceIcon source={source} />
          <span className="truncate">{title}</span>
        </div>
      ))}
      {affectedCount > listed.length && (
        <div className="muted">and {count(affectedCount - listed.length, 'more chat')}</div>
      )}
    </div>
  );
}

function Consequences({ spared, answers, toolLines, titles, emptied }: ErasurePreview) {
  const lines = [
    emptied > 0 &&
      (emptied === 1
        ? 'The whole chat goes, as it has no other message.'
        : `${emptied} chats go, as they have no other message.`),
    spared > 0 &&
      `Kept, because another chat holds ${spared === 1 ? 'it' : 'them'} too: ${count(spared, 'message')}.`,
    toolLines > 0 && `Also erased: ${count(toolLines, 'other line')} of the same run of tools.`,
    answers > 0 && `Also erased: ${count(answers, 'answer')} of the assistant that drew on this.`,
    ...titles
      .filter(({ goes }) => goes)
      .slice(0, CHATS_LISTED)
      .map(({ title }) => `Also erased: the title “${title}”, which quotes this or was made from it.`),
  ].filter((line) => line !== false);
  return [...new Set(lines)].map((line) => <p key={line}>{line}</p>);
}

interface TitleChoicesProps extends Pick<ErasurePreview, 'titles'> {
  /** The ids of chats. */
  chosen: string[];
  onChange: (chosen: string[]) => void;
}

/** A title can give a text away in other words, which only the user can tell. Forks often share one. */
function TitleChoices({ titles, chosen, onChange }: TitleChoicesProps) {
  const staying = Map.groupBy(
    titles.filter(({ goes }) => !goes),
    ({ title }) => title,
  );
  return [...staying].map(([title, holders]) => {
    const ids = holders.map(({ chat }) => chat);
    const others = chosen.filter((id) => !ids.includes(id));
    return (
      <Checkbox
        key={title}
        isSelected={others.length < chosen.length}
        onChange={(on) => onChange(on ? [...others, ...ids] : others)}
      >
        Also erase the title “{title}”
      </Checkbox>
    );
  });
}
