import type { AskScope, Conversation, Progress } from '#shared/api/assistant.ts';
import { isPhone } from '../client/client.ts';
import { useOperation } from '../client/operations.ts';
import { openSettings } from '../frame/navigation.ts';
import { Banner } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { Markdown } from '../ui/markdown.tsx';
import { Spinner } from '../ui/spinner.tsx';
import { Loaded } from '../ui/states.tsx';
import { AnswerText, Sources } from './answer.tsx';
import styles from './assistant.module.css';

function Question({ text }: { text: string }) {
  return (
    <article className={styles.question} aria-label="Question">
      <Markdown text={text} form="typed" />
    </article>
  );
}

interface TurnsProps {
  turns: Conversation['turns'];
  progress: Progress | null;
  onAsk: (question: string) => void;
}

export function Turns({ turns, progress, onAsk }: TurnsProps) {
  const last = turns.at(-1);
  const isUnderWay = progress !== null && !progress.ended;
  const problem = progress?.ended?.problem;
  const lastQuestion = turns.findLast(({ role }) => role === 'user');
  const again = lastQuestion && (
    <Button size="small" onPress={() => onAsk(lastQuestion.text)}>
      Ask again
    </Button>
  );
  return (
    <>
      {turns.map(({ id, role, text, citations }) =>
        role === 'user' ? (
          <Question key={id} text={text} />
        ) : (
          <article key={id} className={styles.answer} aria-label="Answer">
            <AnswerText text={text} citations={citations} />
            {citations.length > 0 ? (
              <Sources label="Sources" hits={citations} />
            ) : (
              <p className={styles.aside}>This answer cites nothing in your history.</p>
            )}
          </article>
        ),
      )}
      {isUnderWay && last?.role === 'user' && <Streaming {...progress} />}
      {problem && (
        <Banner tone="danger" actions={again}>
          {problem}
        </Banner>
      )}
      {!isUnderWay && !problem && last?.role === 'user' && <div className={styles.again}>{again}</div>}
    </>
  );
}

function Streaming({ text, activity }: Progress) {
  return (
    <article className={styles.answer} aria-label="Answer" aria-busy>
      {text && <AnswerText text={text} />}
      <p className={styles.activity} role="status">
        <Spinner />
        {activity}…
      </p>
    </article>
  );
}

/** What a question gets while no model is set up. */
export function Passages({ scope, question }: { scope: AskScope; question: string }) {
  return (
    <>
      <Question text={question} />
      <Loaded query={useOperation('assistant.passages', { scope, question })}>
        {(hits) =>
          hits.length > 0 ? (
            <Sources label="Best passages" hits={hits} />
          ) : (
            <p className={styles.aside}>Nothing in your history matches that question.</p>
          )
        }
      </Loaded>
      <NoModel />
    </>
  );
}

export function NoModel() {
  const setUp = !isPhone && (
    <Button size="small" onPress={() => openSettings('assistant')}>
      Add a model
    </Button>
  );
  return (
    <Banner actions={setUp}>
      With no model, Ask shows the best passages. For a written answer, add a model in Settings → Assistant
      {isPhone && ' on your computer'}.
    </Banner>
  );
}
