import type { SessionOpener } from '../../agents/agent.ts';
import { agents } from '../../agents/registry.ts';
import type { ForgetRules } from '../../erasure/forget-rules.ts';
import { createCleaner } from '../../redaction/clean.ts';
import type { Job, Piece } from '../protocol.ts';
import { readSession } from './read-session.ts';
import type { RawPiece } from './read-session.ts';
import { Resumer } from './resume.ts';

// Batches grow: the first chats are shown at once, and later ones share the cost of a transaction.
const FIRST_BATCH_MS = 30;
const LONGEST_BATCH_MS = 400;
const MOST_CHARACTERS = 2_500_000;

/** A parser thread's work. It reads only when asked for more, so it never runs far ahead of the writer. */
export class JobList {
  readonly #jobs: Job[] = [];
  readonly #openers = new Map<string, SessionOpener>();
  readonly #resumer = new Resumer();
  #current: AsyncIterator<RawPiece> | undefined;
  #batchMs = FIRST_BATCH_MS;
  #lastBatch: Promise<Piece[]> = Promise.resolve([]);

  read(jobs: Job[], rules: ForgetRules): Promise<Piece[]> {
    this.#jobs.push(...jobs);
    return (this.#lastBatch = this.#lastBatch.then(() => this.#nextBatch(rules)));
  }

  async #nextBatch(rules: ForgetRules): Promise<Piece[]> {
    const cleaner = createCleaner(rules);
    const deadline = performance.now() + this.#batchMs;
    this.#batchMs = Math.min(LONGEST_BATCH_MS, this.#batchMs * 1.6);
    const batch: Piece[] = [];
    for (let characters = 0; characters < MOST_CHARACTERS && performance.now() < deadline;) {
      const piece = await this.#nextPiece();
      if (!piece) break;
      const { agentTitle } = piece.chat;
      const messages = piece.messages.map((message) => cleaner.message(message));
      batch.push({
        ...piece,
        chat: { ...piece.chat, agentTitle: agentTitle && cleaner.title(agentTitle) },
        messages,
      });
      for (const { terms } of messages) characters += terms.length;
    }
    if (!this.#current && this.#jobs.length === 0) this.#openers.clear();
    return batch;
  }

  async #nextPiece(): Promise<RawPiece | undefined> {
    const job = this.#current ? undefined : this.#jobs.shift();
    if (job) this.#current = readSession(job, this.#openerFor(job), this.#resumer);
    const piece = (await this.#current?.next())?.value as RawPiece | undefined;
    if (!piece || piece.ending) this.#current = undefined;
    return piece;
  }

  #openerFor({ session, roots }: Job): SessionOpener {
    const opener = this.#openers.get(session.agent) ?? agents[session.agent].openSessions(roots);
    this.#openers.set(session.agent, opener);
    return opener;
  }
}
