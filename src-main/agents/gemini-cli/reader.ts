import { chatIdOf, PLAN, timeOfPosition } from '../../text/messages/arrival.ts';
import { NeedsWholeSession } from '../json-lines/format.ts';
import type { SessionReader } from '../json-lines/format.ts';
import type { JsonObject } from '../reading/json.ts';
import type { Origin } from '../reading/origins.ts';
import type { Transcript } from '../reading/transcript.ts';
import { Plans } from './plans.ts';
import type { GeminiRecord, Message } from './records.ts';
import { Rewinds } from './rewinds.ts';
import { answersIn, callOf, isOver, resultOf } from './tools.ts';

/** The transcript's own state is all that it takes to read on. */
export type GeminiState = 'between-turns';

type Prompt = Message & { kind: 'prompt' };

const TOGETHER_MS = 1_000;

/** What can be known of a session only from other files. */
interface SessionContext {
  folder: string | undefined;
  origins: Origin[];
  idOfParent(written: string): string;
}

/** Reads one session of Gemini CLI: what was said, where Gemini's own replay gives what the model still sees. */
export class GeminiReader implements SessionReader<GeminiRecord, GeminiState> {
  readonly #transcript: Transcript;
  readonly #context: SessionContext;
  readonly #rewinds: Rewinds;
  readonly #plans: Plans;
  /** A message that is no later than this may have been read before. */
  readonly #readUpTo: number;
  /** The ids of the remarks and calls that are in the transcript. */
  readonly #shown = new Set<string>();
  /** The unbroken run of messages that the next record may show to be copies. */
  #run: Message[] = [];
  /** Whether that run opens a fork. Only there can a fork have inherited copies, since they replace all before them. */
  #opensFork = false;
  /** When the last copy of a reply in that run was written. */
  #copiedAt = -Infinity;
  /** A prompt that was written along with those copies. It is one too, unless a reply follows. */
  #doubtful: Prompt | undefined;
  #startedAt: number | undefined;
  #endsInReply = false;
  mayHaveEnded = false;

  constructor(transcript: Transcript, context: SessionContext, state?: GeminiState) {
    this.#transcript = transcript;
    this.#context = context;
    this.#rewinds = new Rewinds(state !== undefined);
    this.#plans = new Plans(state !== undefined);
    this.#readUpTo = state ? timeOfPosition(transcript.position) : -1;
    transcript.origins = context.origins;
    transcript.moveTo(context.folder);
  }

  opensTurn(record: GeminiRecord): boolean {
    const isInDoubt = this.#run.some(({ kind }) => kind === 'prompt');
    return record.kind === 'prompt' && !isInDoubt && !this.#rewinds.has(record.id);
  }

  take(record: GeminiRecord): void {
    const transcript = this.#transcript;
    if (record.kind === 'touch') return;
    if (record.kind === 'prompt' || record.kind === 'context') return this.#takeInput(record);
    this.#endRun(record);
    switch (record.kind) {
      case 'header':
        transcript.isSubagent = record.isSubagent;
        this.#startedAt = record.at;
        return;
      case 'setting':
        if (record.title) Object.assign(transcript.facts, { agentTitle: record.title, titleOrigin: 'agent' });
        return;
      case 'reply':
        return this.#takeReply(record);
      case 'notice':
        return this.#takeNotice(record);
      case 'rewind':
        return this.#rewindTo(record.to);
      case 'snapshot':
        return this.#rewinds.pair(record.messages.filter(isPrompt));
      case 'unknown':
        transcript.unknownRecords++;
        transcript.sawConversation ||= record.looksLikeConversation;
    }
  }

  /** No record ends a turn. A reply with nothing after it is published at once, and the turn grows if calls follow. */
  settle(): void {
    if (this.#endsInReply) this.#transcript.finishTurn();
  }

  state(): GeminiState | undefined {
    return this.#transcript.inherits || this.#opensFork || this.#run.some(isPrompt)
      ? undefined
      : 'between-turns';
  }

  #note(message: Message): void {
    const isSaid = message.kind === 'prompt' || message.kind === 'reply';
    if (isSaid && !this.#rewinds.has(message.id) && (message.at ?? Infinity) <= this.#readUpTo)
      throw new NeedsWholeSession();
    this.#rewinds.note(message, this.#transcript.position + 1);
  }

  #takeInput(message: Message): void {
    if (this.#rewinds.has(message.id)) return;
    this.#note(message);
    this.#run.push(message);
    if (isSummary(message)) this.#inheritUpTo(message.at);
    if (this.#opensFork && isCopiedReply(message)) this.#inheritCopiesUpTo(message);
    if (message.kind !== 'prompt') return;
    const { at = Infinity } = message;
    const mayBeCopy = at - this.#copiedAt < TOGETHER_MS && at < (this.#transcript.facts.forkedAt ?? 0);
    this.#doubtful = mayBeCopy ? message : undefined;
    if (!mayBeCopy) this.#takePrompt(message);
  }

  #takePrompt({ id, at, text, images }: Prompt): void {
    this.#transcript.prompt(id, at, text, images);
    this.#endsInReply = this.mayHaveEnded = false;
  }

  /** A fork has its parent's copies without the record that marks them. Those of one turn were written together. */
  #inheritCopiesUpTo({ at = 0 }: Message): void {
    this.#copiedAt = at;
    this.#doubtful = undefined;
    if (this.#run.some(isSummary)) return;
    const turn = this.#run.splice(0).filter(isPrompt);
    this.#dropCopies(turn.filter((prompt) => at - (prompt.at ?? at) < TOGETHER_MS));
    if (!this.#transcript.inherits) this.#inheritUpTo(at);
  }

  /** Where a fork has only a summary or copies in place of the earlier turns, those come from its parent. */
  #inheritUpTo(until = Infinity): void {
    const { parentId: chatId, forkedAt = 0 } = this.#transcript.facts;
    if (chatId && until < forkedAt) this.#transcript.inherits = { chatId, until };
  }

  #endRun(next: GeminiRecord): void {
    const copies = this.#copiesBefore(next).filter(isPrompt);
    this.#run = [];
    this.#opensFork = false;
    if (copies.length > 0) {
      this.#dropCopies(copies);
      if (next.kind === 'patch' || next.kind === 'snapshot') this.#transcript.finishTurn();
    }
    if (this.#doubtful && next.kind === 'reply') this.#takePrompt(this.#doubtful);
    this.#doubtful = undefined;
  }

  #dropCopies(copies: Prompt[]): void {
    const ids = new Set(copies.map(({ id }) => id));
    for (const id of ids) this.#transcript.withdraw(id);
    this.#rewinds.discard(ids);
    this.#rewinds.pair(copies);
    this.#transcript.needsNoPrompt = true;
  }

  /** Compressing, or resuming a saved chat, appends the history again under new ids and times. */
  #copiesBefore(next: GeminiRecord): Message[] {
    const run = this.#run;
    const last = run.findLastIndex(isCopiedReply);
    // A history has replies. Without one, these are prompts that got no answer.
    if (last === -1) return [];
    if (next.kind === 'patch') return run.filter(({ id }) => !next.removed.includes(id));
    if (next.kind === 'snapshot')
      return run.filter(({ id }) => next.messages.some((listed) => 'id' in listed && listed.id === id));
    // In a fork, a summary shows where they begin.
    const summary = run.findIndex(isSummary);
    return summary === -1 ? [] : run.slice(summary, last + 1);
  }

  /** A reply comes again whenever its calls make progress. */
  #takeReply(reply: Message & { kind: 'reply' }): void {
    const transcript = this.#transcript;
    const { id, at, text, calls, model } = reply;
    this.#note(reply);
    const hasText = text.trim() !== '';
    if (hasText && this.#isNew(id)) transcript.remark(id, at, text);
    calls.forEach((call, index) => {
      const callId = `${id}:${index + 1}`;
      if (isOver(call) && this.#isNew(callId)) this.#takeCall(callId, at, call);
    });
    transcript.facts.model = model ?? transcript.facts.model;
    this.mayHaveEnded = calls.length === 0;
    this.#endsInReply = hasText && calls.length === 0;
  }

  #takeCall(id: string, at: number | undefined, call: JsonObject): void {
    const transcript = this.#transcript;
    const answers = answersIn(call);
    if (answers.length === 0) {
      const step = callOf(call);
      const wasMade = call.status === 'success';
      if (wasMade || step.kind === 'command' || step.kind === 'edit') transcript.step(id, at, step, id);
      transcript.result(id, resultOf(call));
    }
    transcript.remark(id + PLAN, at, this.#plans.take(call) ?? '');
    answers.forEach(({ question, answer }, index) =>
      transcript.answer(`${id}:${index}`, at, question, answer),
    );
  }

  #takeNotice(notice: Message & { kind: 'notice' }): void {
    const transcript = this.#transcript;
    this.#note(notice);
    if (notice.endsTurn) transcript.finishTurn();
    if (!notice.importedFrom || transcript.prompted) return;
    transcript.facts.parentId = chatIdOf('gemini-cli', this.#context.idOfParent(notice.importedFrom));
    // The notice is made with the header, which may be torn.
    transcript.facts.forkedAt = this.#startedAt ?? notice.at;
    this.#opensFork = true;
  }

  #rewindTo(id: string): void {
    const from = this.#rewinds.rewindTo(id);
    this.#transcript.finishTurn();
    if (from !== undefined) this.#transcript.mark({ from, to: this.#transcript.position, undone: true });
  }

  #isNew(id: string): boolean {
    return !this.#shown.has(id) && Boolean(this.#shown.add(id));
  }
}

const isSummary = (message: Message) => message.kind === 'context' && message.is === 'summary';
const isCopiedReply = (message: Message) => message.kind === 'context' && message.is === 'copied-reply';

function isPrompt(record: GeminiRecord): record is Prompt {
  return record.kind === 'prompt';
}
