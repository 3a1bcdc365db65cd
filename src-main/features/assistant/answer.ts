import { randomUUID } from 'node:crypto';
import type { FinishReason } from 'ai';
import type { Excerpt, Progress } from '#shared/api/assistant.ts';
import { messageOf } from '#shared/errors.ts';
import { LIMITS } from '#shared/model.ts';
import { hasErasedSource } from '../../archive/erasure/answer-sources.ts';
import { recordSources } from '../../archive/erasure/erase.ts';
import { createQueue } from '../../platform/threads/queue.ts';
import type { Writer } from '../contract/feature.ts';
import { bytesOf } from './excerpts.ts';
import { GivenPassages } from './given-passages.ts';
import type { Lookups } from './model.ts';
import { budgetFor, instructions } from './prompt.ts';
import { usableContext } from './provider.ts';
import type { Provider } from './provider.ts';
import { withoutReasoning } from './reasoning.ts';
import { saveTurn } from './saving.ts';
import type { Question } from './saving.ts';

export type AnswerWriter = Pick<Writer, 'db' | 'write' | 'callAs' | 'importPauses'>;

const LOOKUP_BYTES = 8_000;
const LEAST_LOOKUP_BYTES = 800;
/** The frame of a lookup's result, and the call that asked for it. */
const LOOKUP_OVERHEAD_BYTES = 400;
const LONGEST_WAIT_MS = 20_000;
/** A citation whose number may yet change, or a tag that may yet open reasoning. */
const UNFINISHED = /\[[\d, ]*$|<[a-z]{0,5}$/;
const ERASED = 'A message that this answer drew on was deleted, so the answer was dropped. Ask again.';

/** The endings that leave an answer unfinished: the note under it, or the problem if it had not begun. */
const EARLY_ENDINGS: Partial<Record<FinishReason, { note: string; problem: string }>> = {
  length: {
    note: '[The model reached its length limit]',
    problem: 'The model used up its tokens before it gave an answer.',
  },
  'content-filter': {
    note: "[Cut off by the provider's content filter]",
    problem: "The provider's content filter withheld the answer.",
  },
  error: { note: '[Cut off]', problem: 'The model failed before it gave an answer.' },
};

/** One answer, from retrieval to the saved message. */
export class Answer {
  readonly ended: Promise<void>;

  readonly #writer: AnswerWriter;
  readonly #provider: Provider;
  readonly #id = randomUUID();
  readonly #given: GivenPassages;
  readonly #stop = new AbortController();
  /** The ids of the turns that the model is given. */
  readonly #turns: string[];
  readonly #progress: Omit<Progress, 'text'> = { step: 0, activity: 'Searching your history' };
  #change = Promise.withResolvers<void>();
  #text = '';

  constructor(writer: AnswerWriter, provider: Provider, question: Question) {
    this.#writer = writer;
    this.#provider = provider;
    this.#given = new GivenPassages(question.text);
    this.#turns = [question.id];
    this.ended = writer.importPauses.during('the assistant answers', () => this.#run(question));
  }

  get isUnderWay(): boolean {
    return !this.#progress.ended;
  }

  stop(): Promise<void> {
    this.#stop.abort();
    return this.ended;
  }

  async progressAfter(step: number): Promise<Progress> {
    if (this.isUnderWay && step === this.#progress.step) {
      using _patience = setTimeout(() => this.#report({}), LONGEST_WAIT_MS);
      await this.#change.promise;
    }
    const said = this.#stopIfErased() ? '' : this.#said.replace(UNFINISHED, '').trim();
    return { ...this.#progress, text: this.#given.renumbered(said).text };
  }

  get #said(): string {
    return withoutReasoning(this.#text);
  }

  async #run(question: Question): Promise<void> {
    let problem: string | undefined;
    let note = '';
    try {
      const early = EARLY_ENDINGS[await this.#ask(question)];
      note = early?.note ?? '';
      if (!this.#said) problem = early?.problem ?? 'The model gave no answer.';
    } catch (error) {
      if (!this.#stop.signal.aborted) problem = messageOf(error);
      note = problem ? '[Cut off]' : '[Stopped]';
    }
    try {
      if (this.#stopIfErased()) problem = ERASED;
      else if (this.#said) this.#save(question, note);
    } catch (error) {
      problem = messageOf(error);
    }
    this.#text = '';
    this.#report({ ended: { answerId: this.#id, problem } });
  }

  async #ask(question: Question): Promise<FinishReason> {
    const { text, scope, chat } = question;
    const call = this.#writer.callAs('assistant');
    const turns = await call('assistant.earlierTurns', { chatId: chat.id });
    const { earlier, answerTokens, room, firstPassages } = budgetFor(
      await usableContext(this.#provider, this.#stop.signal),
      text,
      turns,
    );
    this.#turns.push(...earlier.map(({ id }) => id));
    // "And why?" finds nothing without the questions before it.
    const asked = earlier.filter(({ role }) => role === 'user').map((turn) => turn.text);
    const queries = asked.length > 0 ? [text, [...asked.slice(-2), text].join('\n')] : [text];
    const [{ converse }, excerpts] = await Promise.all([
      import('./model.ts'),
      call('assistant.search', {
        scope,
        queries,
        known: [],
        bytes: firstPassages,
      }),
    ]);
    const passages = this.#given.present(excerpts);
    this.#report({ activity: `Waiting for ${this.#provider.model}` });
    return converse(this.#provider, {
      instructions: instructions(new Date()),
      messages: [
        ...earlier.map(({ role, text }) => ({ role: role as 'user' | 'assistant', content: text })),
        { role: 'user', content: `${passages}\n\nQuestion: ${text}` },
      ],
      answerTokens,
      lookups: this.#lookups(question, room - bytesOf(passages)),
      signal: this.#stop.signal,
      onText: (more) => this.#append(more),
    });
  }

  #lookups({ scope }: Question, bytes: number): Lookups {
    const call = this.#writer.callAs('assistant');
    const { ids } = this.#given;
    let spent = 0;
    const inTurn = createQueue();
    const room = () => bytes - spent - bytesOf(this.#text) - LOOKUP_OVERHEAD_BYTES;
    const hasRoom = () => room() >= LEAST_LOOKUP_BYTES;
    // One at a time, as each takes from the room that is left for the next.
    const lookUp = (activity: string, find: (bytes: number) => Promise<Excerpt[]>) =>
      inTurn(async () => {
        if (this.#stopIfErased() || !hasRoom()) return 'There is no room for more.';
        this.#report({ activity });
        const passages = this.#given.present(await find(Math.min(LOOKUP_BYTES, room())));
        spent += bytesOf(passages) + LOOKUP_OVERHEAD_BYTES;
        return passages;
      });
    return {
      hasRoom,
      search: (query) =>
        lookUp('Searching further', (bytes) =>
          call('assistant.search', { scope, queries: [query], known: ids, bytes }),
        ),
      async read(number) {
        const id = ids[number - 1];
        return id
          ? lookUp('Reading further', (bytes) => call('assistant.read', { scope, id, bytes }))
          : 'No passage has that number.';
      },
    };
  }

  #append(more: string): void {
    this.#text += more;
    if (this.#text.length > LIMITS.messageCharacters) this.#stop.abort();
    this.#report({ activity: 'Writing' });
  }

  #stopIfErased(): boolean {
    const isErased = hasErasedSource(this.#writer.db, [...this.#given.ids, ...this.#turns]);
    if (isErased) this.#stop.abort();
    return isErased;
  }

  #save({ chat }: Question, note: string): void {
    const { text, sources } = this.#given.renumbered(`${this.#said}\n\n${note}`.trimEnd());
    this.#writer.write((db) => {
      saveTurn(db, { ...chat, model: this.#provider.model }, { id: this.#id, role: 'assistant', text });
      recordSources(db, this.#id, [...sources, ...this.#turns]);
    });
  }

  #report(change: Partial<Progress>): void {
    Object.assign(this.#progress, change).step++;
    this.#change.resolve();
    this.#change = Promise.withResolvers();
  }
}
