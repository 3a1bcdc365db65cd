import type { ToolStep } from '#shared/model.ts';
import { nextPosition, STAND_IN, timeOfPosition } from '../../text/messages/arrival.ts';
import type { RawMessage } from '../../text/messages/arrival.ts';
import type { Ending, Inheritance, Portion, SessionFacts, UndoneMark, Visit } from '../sessions.ts';
import { withoutCutNotes } from './cut-notes.ts';
import { ToolRun } from './tool-run.ts';

/** Enough to go on from between two turns. */
export interface TranscriptState {
  position: number;
  prompted: boolean;
  unknownRecords: number;
  folder?: string;
  /** Where the session has moved to. */
  here?: string;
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
  isSubagent = false;
  /** Set where the agent erases what is undone. Stored messages that this reading lacks are then marked so. */
  erasesUndone = false;
  affects: string[] | undefined;
  unknownRecords: number;
  /** Whether any record looked like conversation, understood or not. */
  sawConversation = false;

  #position: number;
  #prompted: boolean;
  #here: string | undefined;
  #activeAt = 0;
  #handedOver: number;
  #finished: RawMessage[] = [];
  #open: RawMessage[] = [];
  #characters = { finished: 0, open: 0 };
  /** The open turn: its first position, and the folders that it has been in. */
  #turn: { from: number; folders: Set<string> } | undefined;
  #marks: UndoneMark[] = [];
  #visits: Visit[] = [];
  #tools: { run: ToolRun; message: RawMessage } | undefined;

  constructor({ position, prompted, unknownRecords, folder, here, forkedAt } = AT_THE_START) {
    this.unknownRecords = unknownRecords;
    this.#position = this.#handedOver = position;
    this.#prompted = prompted;
    this.#here = here;
    Object.assign(this.facts, { folder, forkedAt });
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

  get hasHandedOver(): boolean {
    return this.#handedOver > 0;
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
      forkedAt: facts.forkedAt,
    };
  }

  /** Says where the agent is working. The first such folder is the chat's. */
  moveTo(folder: string | undefined): void {
    if (!folder) return;
    this.facts.folder ??= folder;
    this.#here = folder;
    this.#turn?.folders.add(folder);
  }

  prompt(id: string, at: number | undefined, text: string, images = 0): void {
    const note = images > 0 ? `[${images} ${images === 1 ? 'image' : 'images'} attached]` : '';
    const words = text.trim() ? text : '';
    if (!words && !note) return;
    this.#prompted = true;
    this.#say('user', id, at, words && note ? `${words.trimEnd()}\n\n${note}` : words || note);
  }

  remark(id: string, at: number | undefined, text: string): void {
    if (text.trim()) this.#say('assistant', id, at, text);
  }

  /** The id and time count only for the step that begins a run. */
  step(id: string, at: number | undefined, step: ToolStep, callId?: string): void {
    const isSequel = this.#tools?.run.isFull;
    if (isSequel) this.#endToolRun();
    const runId = isSequel ? `${id}:after-${this.#position}` : id;
    this.#tools ??= { run: new ToolRun(), message: this.#add('tools', runId, at, '') };
    const isPath = step.kind === 'edit' || step.kind === 'read';
    const { text: detail } = withoutCutNotes(isPath ? this.#shortPath(step.detail) : step.detail);
    this.#tools.run.add({ ...step, detail }, callId);
    this.#characters.open += detail.length + CHARACTERS_AROUND;
  }

  failStep(callId: string, refused: boolean): void {
    this.#tools?.run.fail(callId, refused);
  }

  finishTurn(): void {
    this.#endToolRun();
    this.#noteVisits();
    // What has no prompt is not a chat, so it waits for one.
    if (!this.#prompted) return;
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
    const dueAt = Math.ceil(quietSince + SILENCE_MS[mayHaveEnded ? 'unmarked' : 'unfinished']);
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
    this.#handedOver = messages.at(-1)?.position ?? this.#handedOver;
    this.#finished = [];
    this.#characters.finished = 0;
    const { inherits } = this;
    if (inherits && messages.some(({ id }) => !id.startsWith(STAND_IN))) this.inherits = undefined;
    return {
      facts: { ...this.facts },
      messages,
      marks: this.#marks.splice(0),
      covers: this.erasesUndone ? { from, to: this.#handedOver } : undefined,
      visits: this.#visits.splice(0),
      inherits,
      activeAt: this.#activeAt,
    };
  }

  get #isTurnHuge(): boolean {
    return this.#characters.open > MOST_OPEN_CHARACTERS;
  }

  #noteVisits(): void {
    const { from = 0, folders = [] } = this.#turn ?? {};
    for (const folder of folders) this.#visits.push({ folder, from, to: this.#position });
  }

  #say(role: 'user' | 'assistant', id: string, at: number | undefined, said: string): void {
    this.#endToolRun();
    const { text, omitted } = withoutCutNotes(said);
    const message = this.#add(role, id, at, text);
    if (omitted > 0) message.omitted = omitted;
  }

  #add(role: RawMessage['role'], id: string, time: number | undefined, text: string): RawMessage {
    const at = time ?? timeOfPosition(this.#position);
    this.#position = nextPosition(this.#position, at);
    const message = { id, position: this.#position, role, at, text, undone: false };
    if (this.#prompted || !this.#isTurnHuge) this.#open.push(message);
    this.#turn ??= { from: this.#position, folders: new Set(this.#here ? [this.#here] : []) };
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
    this.#tools = undefined;
  }

  #shortPath(file: string): string {
    const { folder } = this.facts;
    const inside = folder && file.startsWith(folder) && /[\\/]/.test(file.charAt(folder.length));
    return inside ? file.slice(folder.length + 1) : file;
  }
}
