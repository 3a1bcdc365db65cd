import { STAND_IN } from '../../text/messages/arrival.ts';
import { readCopyMark } from '../copy-mark.ts';
import type { SessionReader } from '../json-lines/format.ts';
import { asObject, asString, asTime } from '../reading/json.ts';
import type { Transcript } from '../reading/transcript.ts';
import { Branches } from './branches.ts';
import { Lineage } from './lineage.ts';
import type { LineageState } from './lineage.ts';
import { PromptQueue } from './prompt-queue.ts';
import type { ChainRecord, ClaudeRecord } from './records.ts';

const TITLE_RANK = { none: 0, summary: 1, generated: 2, chosen: 3 };

export interface ClaudeState {
  tip: string | undefined;
  titleRank: number;
  lineage: LineageState;
}

/** What can be known of a session only from other files. */
interface SessionContext {
  id: string;
  /** The titles that old versions left in its folder, by record. */
  summaries: Map<string, string>;
  /** The sessions that it may hold such a title for. */
  neighbours(): string[];
}

/** Reads one session of Claude Code. */
export class ClaudeReader implements SessionReader<ClaudeRecord, ClaudeState> {
  readonly #transcript: Transcript;
  readonly #summaries: Map<string, string>;
  readonly #neighbours: () => string[];
  readonly #branches: Branches;
  readonly #lineage: Lineage;
  readonly #queue = new PromptQueue();
  #titleRank: number;
  mayHaveEnded = false;

  constructor({ id, summaries, neighbours }: SessionContext, transcript: Transcript, state?: ClaudeState) {
    this.#neighbours = neighbours;
    this.#lineage = new Lineage(id, transcript.facts, state?.lineage);
    this.#transcript = transcript;
    this.#summaries = summaries;
    this.#branches = new Branches(state?.tip);
    this.#titleRank = state?.titleRank ?? TITLE_RANK.none;
  }

  opensTurn(record: ClaudeRecord): boolean {
    return record.kind === 'prompt' && !record.midTurn && !this.#branches.repeats(record);
  }

  take(record: ClaudeRecord): void {
    switch (record.kind) {
      case 'ignored':
        return;
      case 'unknown':
        this.#transcript.unknownRecords++;
        this.#transcript.sawConversation ||= record.looksLikeConversation;
        if (record.link) this.#takeChained({ kind: 'other', ...record.link });
        return;
      case 'title':
        return this.#title(record.title, record.byUser ? TITLE_RANK.chosen : TITLE_RANK.generated);
      case 'summary':
        if (this.#branches.has(record.leaf)) this.#title(record.title, TITLE_RANK.summary);
        else this.#transcript.affects ??= this.#neighbours();
        this.#summaries.set(record.leaf, record.title);
        return;
      case 'queue':
        return this.#queue.apply(record.operation, record.prompt, record.at);
      default:
        return this.#takeChained(record);
    }
  }

  settle(): void {
    for (const mark of this.#branches.changes(this.#transcript.position)) this.#transcript.mark(mark);
  }

  state(): ClaudeState | undefined {
    return this.#queue.isEmpty
      ? { tip: this.#branches.tip, titleRank: this.#titleRank, lineage: this.#lineage.state }
      : undefined;
  }

  #takeChained(written: ChainRecord): void {
    const transcript = this.#transcript;
    if (this.#branches.repeats(written)) return;
    this.#branches.add(written, written.kind === 'prompt', transcript.position + 1);
    const record = this.#asStandIn(written) ?? written;
    transcript.moveTo(asString(record.fields?.cwd));
    this.#lineage.note(written);
    if (this.#summaries.size > 0) this.#title(this.#summaries.get(record.uuid), TITLE_RANK.summary);

    if (record.kind === 'reply' || record.kind === 'turn-end') this.#takeAbsorbed(record.uuid);
    if (record.kind === 'prompt') this.#takePrompt(record);
    else if (record.kind === 'reply') this.#takeReply(record);
    else if (record.kind === 'result') this.#takeResult(record);
    else if (record.kind === 'turn-end') transcript.finishTurn();
  }

  /** For a record that Afterword copied from another chat. */
  #asStandIn(record: ChainRecord): ChainRecord | undefined {
    const { mark, at } = asObject(record.fields?.afterword);
    const original = readCopyMark(mark);
    if (!original) return undefined;
    this.#transcript.inherits = original;
    this.#transcript.facts.parentId ??= original.chatId;
    const standIn = { ...record, uuid: STAND_IN + record.uuid, at: asTime(at) };
    return standIn.kind === 'reply' ? { ...standIn, model: undefined } : standIn;
  }

  #takePrompt({ uuid, at, prompt, midTurn, fields }: ChainRecord & { kind: 'prompt' }): void {
    if (midTurn) this.#queue.forget(prompt);
    else {
      this.#takeAbsorbed(uuid);
      this.#queue.beginTurn();
    }
    const { facts, prompted } = this.#transcript;
    if (!prompted) facts.unattended = fields?.entrypoint === 'sdk-cli';
    facts.branch = asString(fields?.gitBranch) || facts.branch;
    this.#transcript.prompt(uuid, at, prompt.text, prompt.images);
    this.mayHaveEnded = false;
  }

  /** Such a prompt has no id of its own, so it takes one from the record that follows it. */
  #takeAbsorbed(nextId: string): void {
    this.#queue.takeAbsorbed().forEach(({ prompt, at }, index) => {
      if (prompt) this.#transcript.prompt(`${nextId}:queued-${index}`, at, prompt.text, prompt.images);
    });
  }

  #takeReply({ uuid, at, blocks, model, ending }: ChainRecord & { kind: 'reply' }): void {
    const transcript = this.#transcript;
    blocks.forEach((block, index) => {
      const id = index === 0 ? uuid : `${uuid}:${index}`;
      if ('text' in block) transcript.remark(id, at, block.text);
      else transcript.step(id, at, block.step, block.callId);
    });
    transcript.facts.model = model ?? transcript.facts.model;
    transcript.sawConversation = true;
    this.mayHaveEnded = ending === 'unknown';
    if (ending === 'yes') transcript.finishTurn();
  }

  #takeResult({ uuid, at, failure, answers }: ChainRecord & { kind: 'result' }): void {
    if (failure) this.#transcript.failStep(failure.callId, failure.refused);
    answers.forEach((answer, index) => this.#transcript.prompt(`${uuid}:answer-${index}`, at, answer));
  }

  #title(title: string | undefined, rank: number): void {
    if (!title?.trim() || rank < this.#titleRank) return;
    this.#titleRank = rank;
    // A session that Afterword wrote is named after its original, as if the person had typed that.
    const typedBy = this.#lineage.state.continued ? undefined : 'user';
    const titleOrigin = rank === TITLE_RANK.chosen ? typedBy : 'agent';
    Object.assign(this.#transcript.facts, { agentTitle: title, titleOrigin });
  }
}
