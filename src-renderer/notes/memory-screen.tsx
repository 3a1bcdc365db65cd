import { BookOpen, Plus, TriangleAlert } from 'lucide-react';
import { count } from '#shared/text.ts';
import { ProblemList } from '../agents/problem-list.tsx';
import { isPhone } from '../client/client.ts';
import { useOperation } from '../client/operations.ts';
import { navigate } from '../frame/navigation.ts';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Page } from '../ui/layout.tsx';
import { openDialog } from '../ui/overlays.ts';
import { EmptyState, Loaded } from '../ui/states.tsx';
import { CopyRulesButton } from './copy-rules.tsx';
import { groupNotes } from './note-groups.ts';
import { NoteList } from './note-list.tsx';
import { NoteView } from './note-view.tsx';
import { SuggestionsButton } from './suggestions.tsx';
import { askToWrite } from './write.tsx';
import styles from './notes.module.css';

export function MemoryScreen({ note }: { note?: string | undefined }) {
  return (
    <Page title="Memory" fill actions={!isPhone && <Actions />}>
      <Loaded query={useOperation('notes.list')}>
        {(notes) => {
          const groups = groupNotes(notes);
          const chosen = notes.find(({ id }) => id === note);
          const shown = chosen ?? groups[0]?.notes[0];
          if (!shown) return <NoNotes />;
          return (
            <div className={styles.panes} data-reading={chosen !== undefined}>
              <NoteList groups={groups} current={shown.id} />
              <NoteView key={shown.id} summary={shown} notes={notes} />
            </div>
          );
        }}
      </Loaded>
    </Page>
  );
}

const write = () => askToWrite({ kind: 'rule', onDone: (note) => navigate({ name: 'memory', note }) });

function Actions() {
  const hasRules = useOperation('notes.list').data?.some(({ kind }) => kind === 'rule');
  return (
    <>
      <UnreadableFiles />
      {hasRules && <CopyRulesButton />}
      <SuggestionsButton />
      <Button size="small" icon={Plus} onPress={write}>
        New rule or note…
      </Button>
    </>
  );
}

function NoNotes() {
  return (
    <EmptyState
      icon={BookOpen}
      title="No notes yet"
      action={!isPhone && <Button onPress={write}>Write your first rule…</Button>}
    >
      Write a rule or a note once, and all your connected agents get it. While Claude Code or Codex is
      switched on, what it writes in its own memory is kept here too.
    </EmptyState>
  );
}

function UnreadableFiles() {
  const { data: problems = [] } = useOperation('notes.problems');
  if (problems.length === 0) return null;
  const show = () =>
    openDialog((close) => (
      <Dialog title="Memory files that were skipped" onClose={close} wide>
        <ProblemList problems={problems} />
      </Dialog>
    ));
  return (
    <Button variant="quiet" size="small" icon={TriangleAlert} onPress={show}>
      {count(problems.length, 'file')} skipped
    </Button>
  );
}
