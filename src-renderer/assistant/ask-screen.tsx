import { Sparkles, SquarePen } from 'lucide-react';
import { useState } from 'react';
import type { AskScope } from '#shared/api/assistant.ts';
import { perform, useCommand, useOperation } from '../client/operations.ts';
import { navigate } from '../frame/navigation.ts';
import { Button } from '../ui/button.tsx';
import { Page } from '../ui/layout.tsx';
import { EmptyState } from '../ui/states.tsx';
import { RelativeTime } from '../ui/time.tsx';
import { Composer } from './composer.tsx';
import { useDraft } from './draft.ts';
import { NoModel, Passages, Turns } from './turns.tsx';
import { useProgress } from './use-progress.ts';
import styles from './assistant.module.css';

const EVERYTHING: AskScope = { kind: 'everything' };

const askAbout = (scope: AskScope, replace = true) => navigate({ name: 'ask', scope }, { replace });

/** A scope that names one of the assistant's own chats opens that conversation. */
export function AskScreen({ scope = EVERYTHING }: { scope?: AskScope | undefined }) {
  const chatId = scope.kind === 'chat' ? scope.chatId : '';
  const query = useOperation('assistant.conversation', { chatId }, { enabled: chatId !== '' });
  const conversation = (query.isSuccess && query.data) || undefined;
  const [round, setRound] = useState(0);
  const progress = useProgress(conversation?.id, round);
  /** The last question, if there was no model to answer it. */
  const [unsaved, setUnsaved] = useState<{ scope: AskScope; question: string }>();
  const asking = useCommand('assistant.ask');
  const isDeleted = query.isError;
  const about = conversation?.scope ?? (isDeleted ? EVERYTHING : scope);
  const passages = unsaved?.scope === scope && <Passages scope={about} question={unsaved.question} />;

  async function ask(question: string): Promise<boolean> {
    const begun = await asking
      .mutateAsync({ question, scope: isDeleted ? EVERYTHING : scope })
      .catch(() => undefined);
    if (!begun) return false;
    setUnsaved(begun.chatId ? undefined : { scope, question });
    if (begun.chatId) askAbout({ kind: 'chat', chatId: begun.chatId });
    setRound((last) => last + 1);
    return Boolean(begun.chatId);
  }

  function startOver() {
    useDraft.setState('');
    askAbout({ kind: 'everything' }, false);
  }

  const stop = () => void perform('assistant.stop', { chatId: conversation?.id ?? '' });
  const hasBegun = Boolean(conversation ?? passages);
  return (
    <Page
      title="Ask"
      fill
      actions={
        hasBegun && (
          <Button variant="quiet" icon={SquarePen} onPress={startOver}>
            New question
          </Button>
        )
      }
    >
      <div className={styles.scroller}>
        <div className={styles.turns}>
          {conversation && <Turns turns={conversation.turns} progress={progress} onAsk={ask} />}
          {passages}
          {!hasBegun && !query.isLoading && <Opening />}
        </div>
      </div>
      <Composer
        scope={about}
        onScope={conversation ? undefined : askAbout}
        onAsk={ask}
        onStop={progress && !progress.ended ? stop : undefined}
      />
    </Page>
  );
}

function Opening() {
  const recent = useOperation('assistant.recent').data ?? [];
  const model = useOperation('assistant.model').data;
  return (
    <div className={styles.opening}>
      <EmptyState icon={Sparkles} title="Ask about your history">
        Try “Why did we drop Redis?” Answers come from your chats and notes, with their sources.
      </EmptyState>
      {model === null && <NoModel />}
      {recent.length > 0 && (
        <nav className={styles.recent} aria-label="Recent questions">
          <h2>Recent</h2>
          {recent.map(({ id, title, updatedAt }) => (
            <button key={id} onClick={() => askAbout({ kind: 'chat', chatId: id }, false)}>
              <span className="truncate">{title}</span>
              <RelativeTime at={updatedAt} />
            </button>
          ))}
        </nav>
      )}
    </div>
  );
}
