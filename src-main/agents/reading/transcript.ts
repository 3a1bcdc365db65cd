import type { ToolStep } from '#shared/model.ts';
import { nextPosition, STAND_IN, timeOfPosition } from '../../text/messages/arrival.ts';
import type { ChatFacts, RawMessage } from '../../text/messages/arrival.ts';
import { withoutCutNotes } from './long-line.ts';
import { ToolRun } from './tool-run.ts';

export type SessionFacts = Pick<
  ChatFacts,
  'agentTitle' | 'titleOrigin' | 'folder' | 'branch' | 'model' | 'parentId' | 'forkedAt' | 'unattended'
>;

/** This chat holds what another held at some time, and its files do not repeat those messages. */
export interface Inheritance {
  chatId: string;
  /** Unix milliseconds. */
  until: number;
  /** How many messages it held by then, if the copy was made of nothing that had been erased. */
  messages?: number;
}

/** Says of the messages between two positions, both included, whether they are undone. */
export interface UndoneMark {
  from: number;
  to: number;
  undone: boolean;
}

export interface TranscriptState {
  position: number;
  prompted: boolean;
  unknownRecords: number;
  folder?: string;
  forkedAt?: number;
}

const AT_THE_START: TranscriptState = { position: 0, prompted: false, unknownRecords: 0 };

// Bounds the memory for a huge file in which no prompt is recognised.
const MOST_BEFORE_A_PROMPT = 5_000;

/** Where a reader puts what it finds. It folds tool work, and holds a turn back until it is finished. */
export class Transcript {
  readonly facts: SessionFacts = {};
  inherits: Inheritance | undefined;
  isSubagent = false;
  /** Rises when the agent rewrites the session in a newer format, which drops the turns that were undone. */
  generation = 0;
  /** Whether it holds titles of other sessions in its folder. */
  titlesOthers = false;
  unknownRecords: number;
  /** Whether any record looked like conversation, understood or not. */
  sawConversation = false;
  /** The time of the newest message. */
  activeAt = 0;
  /** Roughly how much is waiting to be handed over. */
  heldCharacters = 0;

  #position: number;
  #prompted: boolean;
  #handedOver: number;
  #finished: RawMessage[] = [];
  #open: RawMessage[] = [];
  #inTurn = false;
  #marks: UndoneMark[] = [];
  #tools: { run: ToolRun; message: RawMessage } | undefined;

  constructor({ position, prompted, unknownRecords, folder, forkedAt }: TranscriptState = AT_THE_START) {
    this.unknownRecords = unknownRecords;
    this.#position = this.#handedOver = position;
    this.#prompted = prompted;
    Object.assign(this.facts, { folder, forkedAt });
  }

  /** That of the last message. */
  get position(): number {
    return this.#position;
  }

  get hasOpenTurn(): boolean {
    return this.#inTurn;
  }

  get state(): TranscriptState {
    const { position, unknownRecords, facts } = this;
    return {
      position,
      prompted: this.#prompted,
      unknownRecords,
      folder: facts.folder,
      forkedAt: facts.forkedAt,
    };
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
    this.#tools ??= { run: new ToolRun(), message: this.#add('tools', id, at, '') };
    const isPath = step.kind === 'edit' || step.kind === 'read';
    const { text: detail } = withoutCutNotes(isPath ? this.#shortPath(step.detail) : step.detail);
    this.#tools.run.add({ kind: step.kind, detail }, callId);
    this.heldCharacters += detail.length;
  }

  failStep(callId: string, refused: boolean): void {
    this.#tools?.run.fail(callId, refused);
  }

  finishTurn(): void {
    this.#endToolRun();
    // What has no prompt is not a chat, so it waits for one.
    if (!this.#prompted) return;
    for (const message of this.#open) this.#finished.push(message);
    this.#open = [];
    this.#inTurn = false;
  }

  mark(mark: UndoneMark): void {
    const { from, to, undone } = mark;
    for (const held of [this.#finished, this.#open]) {
      for (let index = held.length - 1, message; (message = held[index]) && message.position >= from; index--)
        if (message.position <= to) message.undone = undone;
    }
    if (from <= this.#handedOver) this.#marks.push(mark);
  }

  /** The finished turns, or all there is. A run of tools that may still grow is handed over again later. */
  handOver(includeOpenTurn: boolean): {
    messages: RawMessage[];
    marks: UndoneMark[];
    inherits?: Inheritance;
  } {
    let messages = this.#finished;
    if (includeOpenTurn && this.#prompted) {
      this.#foldToolRun();
      messages = messages.concat(this.#open);
      this.#open = this.#tools ? [this.#tools.message] : [];
    }
    const marks = this.#marks;
    this.#finished = [];
    this.#marks = [];
    this.#handedOver = messages.at(-1)?.position ?? this.#handedOver;
    this.heldCharacters = 0;
    const { inherits } = this;
    if (inherits && messages.some(({ id }) => !id.startsWith(STAND_IN))) this.inherits = undefined;
    return { messages, marks, inherits };
  }

  /** How many messages of the open turn are held back. */
  get openMessages(): number {
    return this.#open.length;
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
    if (this.#prompted || this.#open.length < MOST_BEFORE_A_PROMPT) this.#open.push(message);
    this.#inTurn = true;
    this.activeAt = Math.max(this.activeAt, at);
    this.heldCharacters += text.length + 100;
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
