import { chatIdOf } from '../../text/messages/arrival.ts';
import { asObject, asString } from '../reading/json.ts';
import type { SessionFacts } from '../sessions.ts';
import type { ChainRecord } from './records.ts';

export interface LineageState {
  /** `/branch` marks every record that it copies, and `--fork-session` only the replies. */
  marked?: 'records' | 'replies';
  /** The time of the last prompt. */
  promptedAt?: number;
  /** Afterword wrote its beginning. */
  continued?: boolean;
}

/** Tells from the marks on copied records which session this one came from, and when it went its own way. */
export class Lineage {
  readonly #sessionId: string;
  readonly #facts: SessionFacts;
  readonly #state: LineageState;
  #relative: string | undefined;

  constructor(sessionId: string, facts: SessionFacts, state?: LineageState) {
    this.#sessionId = sessionId;
    this.#facts = facts;
    this.#state = { ...state };
  }

  get state(): LineageState {
    return { ...this.#state };
  }

  note({ kind, at, fields }: ChainRecord): void {
    if (!fields) return;
    const state = this.#state;
    const { forkedFrom, requestSessionId, sessionId, afterword } = fields;
    const origin = asString(asObject(forkedFrom).sessionId ?? requestSessionId ?? sessionId);
    if (afterword) state.continued = true;
    if (kind === 'prompt') state.promptedAt = at;

    if (origin && origin !== this.#sessionId) {
      // The last record to name a session names the nearest relative.
      if (origin !== this.#relative) this.#facts.parentId = chatIdOf('claude-code', origin);
      this.#relative = origin;
      state.marked = requestSessionId && !forkedFrom ? 'replies' : 'records';
      this.#facts.forkedAt = undefined;
    } else if (state.marked === 'replies') {
      if (kind === 'reply') this.#facts.forkedAt ??= state.promptedAt;
    } else if (state.marked || afterword) this.#facts.forkedAt ??= at;
  }
}
