import { nextPosition, STAND_IN, timeOfPosition } from '../../text/messages/arrival.ts';
import type { RawMessage, Visit } from '../../text/messages/arrival.ts';
import { pastedId } from '../../text/messages/pasted-ids.ts';
import { sequelId } from '../../text/messages/tool-line.ts';
import type { Ending, Inheritance, Portion, Sequel, SessionFacts, UndoneMark } from '../sessions.ts';
import type { Call, Result } from './calls.ts';
import { withoutCutNotes } from './cut-notes.ts';
import { OpenCalls } from './open-calls.ts';
import type { ToolLine, Wishes } from './open-calls.ts';
import type { Origin } from './origins.ts';
import { readPastedChats } from './pasted-chat.ts';
import { ToolRun } from './tool-run.ts';

/** Enough to go on from between two turns. */
export interface TranscriptState {
  position: number;
  prompted: boolean;
  unknownRecords: number;
  folder?: string;
  /** Where the session has moved to. */
  here?: string;
  parentId?: string;
  forkedAt?: number;
}

const AT_THE_START: TranscriptState = { position: 0, prompted: false, unknownRecords: 0 };

/** How long a session must be silent before its open turn is imported. */
export const SILENCE_MS = { unfinished: 10 * 60_000, unmarked: 5_000 };

const PORTION_CHARACTERS = 200_000;
/** What a message or a step costs to hold, beside its text. */
const CHARACTERS_AROUND = 200;
/** A turn longer than this is handed over as it goes. With no prompt before it, the rest is passed over. */
const MOST_OPEN_CHARACTERS = 16_000_000;

/** Where a reader puts what it finds. It folds tool work, and holds a turn back until it is finished. */
export class Transcript {
  readonly facts: SessionFacts = {};
  inherits: Inheritance | undefined;
  /** Oldest first. */
  origins: Origin[] = [];
  isSubagent = false;
  /** Set where the agent erases what is undone. Stored messages that this reading lacks are then marked so. */
  erasesUndone = false;
  affects: string[] | undefined;
  unknownRecords: number;
  /** Whether any record looked like conversation, understood or not. */
  sawConversation = false;
  /** Whether something that is known to be no prompt has set the agent to work. */
  needsNoPrompt = false;
  /** A store passes them on from its `ReadOptions`. */
  wishes: Wishes = {};

  #position: number;
  #prompted: boolean;
  #here: string | undefined;
  #hasFinishedTurn: boolean;
  #activeAt = 0;
  #handedOver: number;
  #hasHandedOver: boolean;
  #finished: RawMessage[] = [];
  #open: RawMessage[] = [];
  #characters = { finished: 0, open: 0 };
  /** The open turn: its first position, and the folders that it has been in. */
  #turn: { from: number; folders: Set<string> } | undefined;
  #marks: UndoneMark[] = [];
  #visits: Visit[] = [];
  #withdrawn: string[] = [];
  #tools: ToolLine | undefined;
  readonly #calls = new OpenCalls();
  /** The lines so far of a run that asides have cut in parts. */
  #cutRun: { first: Omit<Sequel, 'id'>; parts: number } | undefined;
  #sequels: Sequel[] = [];
  /** By the id of a prompt, those of the turns that were pasted in it. */
  readonly #pastedWith = new Map<string, string[]>();

  constructor({ position, prompted, unknownRecords, folder, here, parentId, forkedAt } = AT_THE_START) {
    this.unknownRecords = unknownRecords;
    this.#position = this.#handedOver = position;
    this.#prompted = this.#hasHandedOver = this.#hasFinishedTurn = prompted;
    this.#here = here;
    Object.assign(this.facts, { folder, parentId, forkedAt });
  }

  /** That of the last message. */
  get position(): number {
    return this.#position;
  }

  get prompted(): boolean {
    return this.#prompted;
  }

  get hasOpenTurn(): boolean {
    return this.#turn !== undefined;
  }

  /** Whether there seems to have been a conversation that makes no chat. */
  get mayBeNewFormat(): boolean {
    return this.sawConversation && !this.#prompted && !this.needsNoPrompt;
  }

  get hasHandedOver(): boolean {
    return this.#hasHandedOver;
  }

  /** Whether it is time to ask for a portion. */
  get isFull(): boolean {
    return this.#characters.finished >= PORTION_CHARACTERS || (this.#prompted && this.#isTurnHuge);
  }

  get state(): TranscriptState {
    const { position, prompted, unknownRecords, facts } = this;
    return {
      position,
      prompted,
      unknownRecords,
      folder: facts.folder,
      here: this.#here,
      parentId: facts.parentId,
      forkedAt: facts.forkedAt,
    };
  }

  /** Says where the agent is working. The first such folder is the chat's, unless earlier turns were in an unknown one. */
  moveTo(folder: string | undefined): void {
    if (!folder) return;
    if (!this.#hasFinishedTurn && this.origins.every((origin) => origin.folder)) this.facts.folder ??= folder;
    this.#here = folder;
  }

  /** For a format that may name a turn's folder only after its prompt. */
  placeTurn(folder: string | undefined): void {
    this.moveTo(folder);
    if (!folder || this.#open.some(({ role }) => role !== 'user')) return;
    this.#turn?.folders.clear();
    this.#noteFolder();
  }

  prompt(id: string, at: number | undefined, text: string, images = 0): RawMessage | undefined {
    const note = images > 0 ? `[${images} ${images === 1 ? 'image' : 'images'} attached]` : '';
    const words = text.trim() ? this.#withoutPastedChats(id, at, text) : '';
    if (!words && !note) return undefined;
    this.#prompted = true;
    return this.#say('user', id, at, words && note ? `${words.trimEnd()}\n\n${note}` : words || note);
  }

  /** The person's words in a dialog. Its question gets a line of its own, being neither their words nor a reply. */
  answer(id: string, at: number | undefined, question: string | undefined, text: string, images = 0): void {
    if (question?.trim()) {
      const asked = this.#say('tools', `${id}:question`, at, `Asked: ${question.trim()}`);
      this.#sequels.push({ id: asked.id, of: id, steps: 0 });
    }
    this.prompt(id, at, text, images);
  }

  remark(id: string, at: number | undefined, text: string): void {
    if (text.trim()) this.#say('assistant', id, at, text);
  }

  /** The id and time count only for the step that begins a run. With a `callId`, it can be given a `result`. */
  step(id: string, at: number | undefined, call: Call, callId?: string): void {
    if (this.#tools?.run.isFull) this.aside(() => this.#endToolRun());
    this.#tools ??= { run: new ToolRun(), message: this.#add('tools', this.#sequelId() ?? id, at, '') };
    this.#noteFolder();
    const isPath = call.kind === 'edit' || call.kind === 'read';
    const { text: detail } = withoutCutNotes(isPath ? this.#shortPath(call.detail) : call.detail);
    const number = this.#tools.run.add({ kind: call.kind, detail });
    if (callId !== undefined) this.#calls.add(callId, { call, line: this.#tools, number });
    this.#characters.open += detail.length + CHARACTERS_AROUND;
  }

  /** For a call of the open turn. Any other is passed over. */
  result(callId: string, result: Result): void {
    const { lines, characters } = this.#calls.answer(callId, result, this.wishes);
    this.#characters.open += characters;
    this.#noteFolder();
    // Something has been said since these, and they may have been handed over.
    for (const { run, message } of lines.filter((line) => line !== this.#tools)) {
      message.text = run.line;
      if (this.#prompted && !this.#open.includes(message)) this.#open.unshift(message);
    }
  }

  /** For messages that an earlier reader passed over. Tool work around them was one line then, and may be stored so. */
  aside(say: () => void): void {
    const [tools, cut] = [this.#tools, this.#cutRun];
    say();
    if (this.#tools) return;
    const first = cut?.first ?? (tools && { of: tools.message.id, steps: tools.run.steps.length });
    this.#cutRun = first && { first, parts: (cut?.parts ?? 0) + Number(Boolean(tools)) };
  }

  /** For what an earlier reader took for a message. Tool work is still cut here, so that its lines keep their ids. */
  withdraw(id: string): void {
    this.#endToolRun();
    for (const pasted of this.#pastedWith.get(id) ?? []) this.withdraw(pasted);
    this.#withdrawn.push(id);
    this.#finished = this.#finished.filter((message) => message.id !== id);
    this.#open = this.#open.filter((message) => message.id !== id);
  }

  /** For a message whose proper id shows only later. */
  rename(message: RawMessage, id: string): RawMessage {
    const { id: former } = message;
    const isHeld = this.#open.includes(message) || this.#finished.includes(message);
    const renamed = Object.assign(isHeld ? message : { ...message }, { id });
    if (!isHeld) this.#finished.unshift(renamed);
    this.#pastedWith.delete(former);
    this.withdraw(former);
    return renamed;
  }

  finishTurn(): void {
    this.#endToolRun();
    this.#calls.clear();
    this.#noteVisits();
    // What has no prompt is not a chat, so it waits for one.
    if (!this.#prompted) return;
    this.#hasFinishedTurn = true;
    for (const message of this.#open) this.#finished.push(message);
    this.#characters = { finished: this.#characters.finished + this.#characters.open, open: 0 };
    this.#open = [];
    this.#turn = undefined;
  }

  mark(mark: UndoneMark): void {
    const { from, to, undone } = mark;
    for (const held of [this.#finished, this.#open]) {
      for (let index = held.length - 1, message; (message = held[index]) && message.position >= from; index--)
        if (message.position <= to) message.undone = undone;
    }
    if (from <= this.#handedOver) this.#marks.push(mark);
  }

  /** The finished turns, while there is more to read. */
  portion(): Portion {
    return this.#handOver(this.#isTurnHuge);
  }

  /** `mayHaveEnded` is for an open turn that could be over already, in a format that does not mark the end. */
  lastPortion(quietSince: number, mayHaveEnded: boolean): Portion & { ending: Ending } {
    // On Windows a file that its agent holds open keeps its old time, so the records have a say too.
    const lastSign = quietSince > 0 && this.#activeAt <= Date.now() ? this.#activeAt : 0;
    const dueAt = Math.ceil(
      Math.max(quietSince, lastSign) + SILENCE_MS[mayHaveEnded ? 'unmarked' : 'unfinished'],
    );
    const waits = this.hasOpenTurn && Date.now() < dueAt;
    const portion = this.#handOver(!waits);
    const firstHeld = waits ? this.#open[0]?.position : undefined;
    if (portion.covers) portion.covers.to = (firstHeld ?? Number.MAX_SAFE_INTEGER) - 1;
    const { isSubagent, affects, unknownRecords } = this;
    this.affects = undefined;
    const ending = { isSubagent, affects, unknownRecords, dueAt: waits ? dueAt : undefined, problems: [] };
    return { ...portion, ending };
  }

  /** A run of tools that may still grow is handed over again later. */
  #handOver(includeOpenTurn: boolean): Portion {
    let messages = this.#finished;
    if (includeOpenTurn && this.#prompted) {
      this.#foldToolRun();
      this.#noteVisits();
      messages = messages.concat(this.#open);
      this.#open = this.#tools ? [this.#tools.message] : [];
      this.#characters.open = 0;
    }
    const from = this.#handedOver + 1;
    this.#hasHandedOver ||= messages.length + this.#withdrawn.length > 0;
    this.#handedOver = Math.max(this.#handedOver, messages.at(-1)?.position ?? 0);
    const ids = new Set(this.#sequels.length > 0 ? messages.map(({ id }) => id) : []);
    const sequels = this.#sequels.filter(({ id }) => ids.has(id));
    const held = new Set(this.#open.map(({ id }) => id));
    this.#sequels = this.#sequels.filter(({ id }) => held.has(id));
    this.#finished = [];
    this.#characters.finished = 0;
    const { inherits } = this;
    if (inherits && messages.some(({ id }) => !id.startsWith(STAND_IN))) this.inherits = undefined;
    return {
      facts: { ...this.facts },
      messages,
      marks: this.#marks.splice(0),
      covers: this.erasesUndone ? { from, to: this.#handedOver } : undefined,
      withdrawn: this.#withdrawn.splice(0),
      sequels,
      visits: this.#visits.splice(0),
      inherits,
      activeAt: this.#activeAt,
    };
  }

  get #isTurnHuge(): boolean {
    return this.#characters.open > MOST_OPEN_CHARACTERS;
  }

  /** Only what is said or done counts: a session that is resumed elsewhere may still have its last turn open. */
  #noteFolder(): void {
    const folder =
      this.origins.find(({ until }) => timeOfPosition(this.#position) < until)?.folder ?? this.#here;
    if (folder) this.#turn?.folders.add(folder);
  }

  #noteVisits(): void {
    const { from = 0, folders = [] } = this.#turn ?? {};
    for (const folder of folders) this.#visits.push({ folder, from, to: this.#position });
  }

  /** A chat that was continued by pasting is a copy like any other, so that erasure and privacy reach it. */
  #withoutPastedChats(id: string, at: number | undefined, prompt: string): string {
    const { copies, rest } = readPastedChats(prompt);
    const ids: string[] = [];
    for (const [number, { original, turns }] of copies.entries()) {
      this.facts.parentId ??= original.chatId;
      // Only the start of a chat can be inherited.
      const isStart = !this.#prompted && number === 0;
      if (isStart) this.inherits = original;
      for (const { role, text } of turns) {
        const turnId =
          (isStart ? STAND_IN : '') + pastedId({ original: original.chatId, prompt: id }, ids.length);
        ids.push(this.#say(role, turnId, isStart ? original.until : at, text).id);
      }
    }
    if (ids.length > 0) this.#pastedWith.set(id, ids);
    return rest;
  }

  #sequelId(): string | undefined {
    if (!this.#cutRun) return undefined;
    const { first, parts } = this.#cutRun;
    const id = sequelId(first.of, parts);
    this.#sequels.push({ id, ...first });
    return id;
  }

  #say(role: RawMessage['role'], id: string, at: number | undefined, said: string): RawMessage {
    this.#endToolRun();
    const { text, omitted } = withoutCutNotes(said);
    const message = this.#add(role, id, at, text);
    if (omitted > 0) message.omitted = omitted;
    return message;
  }

  #add(role: RawMessage['role'], id: string, time: number | undefined, text: string): RawMessage {
    const at = time ?? timeOfPosition(this.#position);
    this.#position = nextPosition(this.#position, at);
    const message = { id, position: this.#position, role, at, text, undone: false };
    if (this.#prompted || !this.#isTurnHuge) this.#open.push(message);
    this.#turn ??= { from: this.#position, folders: new Set() };
    this.#noteFolder();
    this.sawConversation ||= role === 'assistant';
    this.#activeAt = Math.max(this.#activeAt, at);
    this.#characters.open += text.length + CHARACTERS_AROUND;
    return message;
  }

  #foldToolRun(): void {
    if (!this.#tools) return;
    const { run, message } = this.#tools;
    message.text = run.line;
    message.steps = run.steps;
  }

  #endToolRun(): void {
    this.#foldToolRun();
    this.#tools = this.#cutRun = undefined;
  }

  #shortPath(file: string): string {
    const { folder } = this.facts;
    const inside = folder && file.startsWith(folder) && /[\\/]/.test(file.charAt(folder.length));
    return inside ? file.slice(folder.length + 1) : file;
  }
}
