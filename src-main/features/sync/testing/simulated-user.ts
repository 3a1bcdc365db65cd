import { storeArrivals } from '../../../archive/arrivals/store.ts';
import { erase } from '../../../archive/erasure/erase.ts';
import { forget } from '../../../archive/erasure/forget.ts';
import { storeNote } from '../../../archive/notes/store.ts';
import { ensureProject } from '../../../archive/projects/projects.ts';
import { editField } from '../../../archive/schema/stamped.ts';
import { currentCleaner } from '../../../archive/tombstones/forget-rules.ts';
import type { WriteDb } from '../../../platform/database/database.ts';
import type { RawMessage } from '../../../text/messages/arrival.ts';

/** Works at any device, and keeps its own account of what must survive and what must be gone. */
export class SimulatedUser {
  /** The agents' files, which every device can read and erasure does not reach. */
  readonly sessions = new Map<string, RawMessage[]>();
  readonly notes = new Set<string>();
  readonly erasedIds = new Set<string>();
  readonly erasedWords = new Set<string>();
  /** The last edit of each chat's title. */
  readonly titles = new Map<string, string>();

  readonly #random: () => number;
  #serial = 0;

  constructor(random: () => number) {
    this.#random = random;
  }

  act(db: WriteDb) {
    const session = this.#pick([...this.sessions.keys()]);
    const messages = this.sessions.get(session ?? '') ?? [];
    const chat = this.#pick(db.column<string>('SELECT id FROM chats ORDER BY id'));
    const message = this.#pick(
      db.all<{ id: string; text: string }>("SELECT id, text FROM messages WHERE role != 'tools' ORDER BY id"),
    );
    const addTurn = () => session && this.#import(db, session, [...messages, ...this.#turn(messages.length)]);
    const actions = [
      () => this.#import(db, `chat${this.#serial}`, this.#turn(0)),
      () => session && this.#import(db, `fork${this.#serial}`, [...messages, ...this.#turn(messages.length)]),
      addTurn,
      addTurn,
      addTurn,
      () => session && this.#import(db, session, messages.map(grown)),
      () =>
        session &&
        this.#import(
          db,
          session,
          messages.map((it) => ({ ...it, undone: it.position > 2 })),
        ),
      () =>
        session &&
        this.#import(
          db,
          session,
          messages.map((it) => ({ ...it, position: it.position + 1 })),
        ),
      () => chat && this.#rename(db, chat),
      () => chat && editField(db, 'chats', chat, 'pinned', Math.round(this.#random())),
      () =>
        chat && editField(db, 'chats', chat, 'project_id', ensureProject(db, this.#pick(['Red', 'Blue'])!)),
      () => this.#writeNote(db),
      () => message && this.#erase(db, { messages: [message.id] }),
      () => chat && this.#random() < 0.4 && this.#erase(db, { chats: [chat] }),
      () => this.#erase(db, { notes: db.column<string>('SELECT id FROM notes ORDER BY id LIMIT 1') }),
      () => message && this.#forget(db, message.text),
    ];
    db.transaction(this.#pick(actions)!);
  }

  #pick<Item>(items: Item[]): Item | undefined {
    return items[Math.floor(this.#random() * items.length)];
  }

  #turn(after: number): RawMessage[] {
    return (['user', 'tools', 'assistant'] as const).map((role, index) => {
      const id = `m${++this.#serial}`;
      const message = {
        id,
        role,
        position: after + index,
        at: this.#serial,
        text: `<${id}> says word-${id}-end`,
      };
      return role === 'tools' ? grown({ ...message, steps: [] }) : message;
    });
  }

  #import(db: WriteDb, id: string, messages: RawMessage[]) {
    this.sessions.set(id, messages);
    const chat = { id, source: 'codex' as const, sessionId: id, branch: `after-${messages.length}` };
    storeArrivals(db, [{ chat, messages: messages.map(currentCleaner(db).message) }]);
  }

  #rename(db: WriteDb, chat: string) {
    this.titles.set(chat, `Title ${++this.#serial}`);
    editField(db, 'chats', chat, 'chosen_title', this.titles.get(chat)!);
  }

  #writeNote(db: WriteDb) {
    const id = `n${Math.floor(this.#serial++ / 20)}`;
    this.notes.add(id);
    const text = `<${id}> at ${this.#serial}`;
    storeNote(db, currentCleaner(db), {
      id,
      source: 'codex',
      kind: 'file',
      name: 'Note',
      text,
      updatedAt: this.#serial,
    });
  }

  #erase(db: WriteDb, targets: Parameters<typeof erase>[1]) {
    for (const { kind, id } of erase(db, targets).tombstones) {
      if (kind !== 'title') this.erasedIds.add(id);
      if (kind === 'message' || kind === 'note') this.erasedWords.add(`<${id}>`);
    }
  }

  #forget(db: WriteDb, text: string) {
    for (const word of text.match(/word-\w+-end/) ?? []) {
      forget(db, word);
      this.erasedWords.add(word);
    }
  }
}

function grown(message: RawMessage): RawMessage {
  if (!message.steps) return message;
  const steps = [...message.steps, { kind: 'command' as const, detail: `make <${message.id}>` }];
  return { ...message, steps, text: `Ran ${steps.length} commands` };
}
