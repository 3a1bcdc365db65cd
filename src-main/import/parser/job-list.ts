import type { Session, SessionOpener } from '../../agents/agent.ts';
import { totalSize } from '../../agents/discovery.ts';
import { agents } from '../../agents/registry.ts';
import type { ForgetRules } from '../../erasure/forget-rules.ts';
import { createCleaner } from '../../redaction/clean.ts';
import { pack } from '../protocol.ts';
import type { Job, PackedPiece } from '../protocol.ts';
import { readSession } from './read-session.ts';
import type { RawPiece } from './read-session.ts';
import { Resumer } from './resume.ts';

// Large batches share the cost of a transaction. The first are small, so that chats are shown at once,
// and so are the last, so that the writer is not left to work alone.
const LEAST_CHARACTERS = 100_000;
/** In the background, a transaction must not keep the user's own changes waiting. */
const MOST_CHARACTERS = { foreground: 3_000_000, background: 1_000_000 };
/** About twice what a character of chat text takes in a file. */
const BYTES_LEFT_PER_CHARACTER = 100;
/** What a chat's own rows cost the writer, in text. */
const CHARACTERS_PER_CHAT = 1_000;
const LONGEST_BATCH_MS = 1_000;

/** A parser thread's work. It reads only when asked for more, so it never runs far ahead of the writer. */
export class JobList {
  readonly #jobs: Job[] = [];
  readonly #openers = new Map<string, SessionOpener>();
  readonly #resumer = new Resumer();
  readonly #mostCharacters: number;
  #current: AsyncIterator<RawPiece> | undefined;
  #ramp = LEAST_CHARACTERS;
  #bytesLeft = 0;
  #lastBatch: Promise<PackedPiece[]> = Promise.resolve([]);

  constructor({ background = false } = {}) {
    this.#mostCharacters = MOST_CHARACTERS[background ? 'background' : 'foreground'];
  }

  read(jobs: Job[], rules: ForgetRules): Promise<PackedPiece[]> {
    this.#jobs.push(...jobs);
    for (const { session } of jobs) this.#bytesLeft += weightOf(session);
    return (this.#lastBatch = this.#lastBatch.then(() => this.#nextBatch(rules)));
  }

  async #nextBatch(rules: ForgetRules): Promise<PackedPiece[]> {
    const cleaner = createCleaner(rules);
    const deadline = performance.now() + LONGEST_BATCH_MS;
    const batch: PackedPiece[] = [];
    let room = this.#nextBatchSize();
    for (let piece; room > 0 && performance.now() < deadline && (piece = await this.#nextPiece());) {
      const { chat } = piece;
      chat.agentTitle &&= cleaner.title(chat.agentTitle);
      const messages = piece.messages.map((message) => cleaner.message(message));
      batch.push(pack({ ...piece, messages }));
      room -= messages.reduce((sum, { terms }) => sum + terms.length, CHARACTERS_PER_CHAT);
    }
    if (!this.#current && this.#jobs.length === 0) this.#openers.clear();
    return batch;
  }

  #nextBatchSize(): number {
    const size = Math.min(
      this.#ramp,
      Math.max(3 * LEAST_CHARACTERS, this.#bytesLeft / BYTES_LEFT_PER_CHARACTER),
    );
    this.#ramp = Math.min(this.#mostCharacters, this.#ramp * 2);
    return size;
  }

  async #nextPiece(): Promise<RawPiece | undefined> {
    const job = this.#current ? undefined : this.#jobs.shift();
    if (job) this.#current = readSession(job, this.#openerFor(job), this.#resumer);
    const piece = (await this.#current?.next())?.value as RawPiece | undefined;
    if (!piece || piece.ending) this.#current = undefined;
    if (piece?.ending) this.#bytesLeft -= weightOf(piece.session);
    return piece;
  }

  #openerFor({ session, roots }: Job): SessionOpener {
    const opener = this.#openers.get(session.agent) ?? agents[session.agent].openSessions(roots);
    this.#openers.set(session.agent, opener);
    return opener;
  }
}

function weightOf({ files }: Session): number {
  return totalSize(files) + CHARACTERS_PER_CHAT * BYTES_LEFT_PER_CHARACTER;
}
