import type { RawMessage } from '../../text/messages/arrival.ts';
import type { Transcript } from '../reading/transcript.ts';
import type { Prompt } from './prompts.ts';

interface Queued {
  /** Undefined for what the agent queues for itself. */
  prompt: Prompt | undefined;
  /** Whether the first release showed it, once it had come to the head of the line. */
  wasShown: boolean;
  at: number | undefined;
  turnsWaited: number;
  /** `absorbed`: the model has been given it mid-turn. `gone`: it has a record of its own, or was never a prompt. */
  state: 'waiting' | 'absorbed' | 'gone';
  message?: RawMessage;
}

const BARE_COMMAND = /^\/[\w:-]+\s*$/;

/**
 * Until early in 2.1, `enqueue` and then a bare `remove` is the only trace of a prompt typed while the agent worked.
 * A `remove` hands the model all the prompts that wait, but rows about background tasks can stay ahead of them.
 *
 * Such a prompt has no id. It takes that of the record after the `remove` which brings it to the head of the line,
 * if one ever does: the first release named them so.
 */
export class PromptQueue {
  readonly #transcript: Transcript;
  #line: Queued[] = [];
  /** Those that have left the line since the last record that can name them. */
  #removed: Queued[] = [];
  #typed: Queued[] = [];
  /** Those that `dequeue` has taken off the line since the last input. */
  #dequeued: (Queued | undefined)[] = [];

  constructor(transcript: Transcript) {
    this.#transcript = transcript;
  }

  get isEmpty(): boolean {
    const isOver = ({ state, message }: Queued) =>
      state === 'gone' || (message && this.#dequeued.length === 0);
    return this.#line.length + this.#removed.length === 0 && this.#typed.every(isOver);
  }

  enqueue(content: Prompt | 'mistaken' | undefined, at: number | undefined): void {
    // A command waits for the end of the turn.
    const prompt = typeof content === 'object' && !BARE_COMMAND.test(content.text) ? content : undefined;
    const state = prompt ? 'waiting' : 'gone';
    const queued: Queued = { prompt, wasShown: content !== undefined, at, turnsWaited: 0, state };
    this.#line.push(queued);
    if (prompt) this.#typed.push(queued);
  }

  /** `named` is for the versions that say what leaves the queue, and that record each prompt elsewhere too. */
  apply(operation: string, named: boolean): void {
    const first = this.#line.shift();
    const waiting = this.#typed.filter(({ state }) => state === 'waiting');
    if (operation === 'popAll') {
      this.#line = [];
      for (const queued of waiting) queued.state = 'gone';
    } else if (operation !== 'remove') this.#dequeued.push(first);
    else if (named) {
      if (first) first.state = 'gone';
    } else {
      if (first) this.#removed.push(first);
      for (const queued of waiting) queued.state = 'absorbed';
    }
  }

  /** Some versions also write an attachment, which then stands for the prompt. */
  attach(text: string): void {
    const isSame = ({ prompt }: Queued) => prompt?.text === text;
    this.#removed.splice(Math.max(0, this.#removed.findIndex(isSame)), 1);
    const unshown = this.#typed.filter(({ state, message }) => state !== 'gone' && !message);
    const attached = unshown.find(isSame) ?? unshown.find(({ state }) => state === 'absorbed');
    if (attached) attached.state = 'gone';
  }

  /** Input that has a record of its own, and may have waited here until the turn was over. */
  deliver(text: string, isPrompt: boolean): void {
    const spelling = ({ prompt }: Queued) => prompt?.text.trim() ?? '';
    // A command's name, or a whole `!` line, stands between tags.
    const isIt = (queued: Queued) =>
      isPrompt
        ? text.trim() === spelling(queued)
        : text.includes(`>${/^\/\S+/.exec(spelling(queued))?.[0] ?? spelling(queued)}<`);
    const candidates = this.#typed.filter(({ state }) =>
      this.#dequeued.length > 0 ? state !== 'gone' : state === 'waiting',
    );
    const unshown = candidates.filter(({ message }) => !message);
    // Prompts that waited together arrive as one. One that was taken for absorbed may turn up after all.
    const delivered = [
      unshown.filter(
        (queued) => isIt(queued) || (isPrompt && `\n${text.trim()}\n`.includes(`\n${spelling(queued)}\n`)),
      ),
      candidates.filter(isIt).slice(-1),
      unshown.filter((queued) => isPrompt && this.#dequeued.includes(queued)),
    ].find(({ length }) => length > 0);
    for (const queued of delivered ?? []) {
      queued.state = 'gone';
      if (queued.message) this.#transcript.withdraw(queued.message.id);
    }
    this.#dequeued = [];
  }

  /** A killed session leaves its queue behind. */
  beginTurn(): void {
    this.#line = this.#line.filter((queued) => queued.turnsWaited++ === 0);
    this.#typed = this.#typed.filter((queued) => queued.state === 'waiting' && this.#line.includes(queued));
  }

  /** Shows what the model has been given since the last call. */
  showBefore(nextId: string): void {
    const transcript = this.#transcript;
    const removed = this.#removed.splice(0);
    const idOf = (queued: Queued) => `${nextId}:queued-${removed.indexOf(queued)}`;
    for (const queued of removed) {
      if (queued.state === 'gone' && queued.wasShown) transcript.withdraw(idOf(queued));
      else if (queued.message) queued.message = transcript.rename(queued.message, idOf(queued));
    }
    this.#typed.forEach((queued, index) => {
      const { prompt, at, state, message } = queued;
      if (!prompt || message || state !== 'absorbed') return;
      const show = (id: string) => (queued.message = transcript.prompt(id, at, prompt.text, prompt.images));
      if (removed.includes(queued)) show(idOf(queued));
      else transcript.aside(() => show(`${nextId}:typed-${at ?? index}`));
    });
  }
}
