// A conversation may run over several sessions, each stored as a chat. docs/internals/window.md has the rules.
// Nothing of this is stored, so it is right in whatever order the chats arrive or go.
import { where } from '../../platform/database/conditions.ts';
import type { Condition } from '../../platform/database/conditions.ts';
import { AMONG, numbers } from '../../platform/database/database.ts';
import type { ReadDb } from '../../platform/database/database.ts';
import { withProjects } from '../projects/join.ts';
import { currentRevision } from '../schema/revisions.ts';

interface Session {
  key: number;
  id: string;
  parentId: string | null;
  /** JSON: the keys of the chats that hold its last message. */
  holders: string;
}

// Only chats that name one another, or that begin at the same moment, can share messages.
// Of two that end alike, the original comes first.
const RELATED_LATEST_FIRST = `
  SELECT key, id, parent_id AS parentId, (
    SELECT json_group_array(chat) FROM entries WHERE message = (
      SELECT message FROM entries WHERE chat = chats.key AND NOT undone ORDER BY position DESC LIMIT 1)
  ) AS holders
  FROM chats WHERE source != 'assistant' AND key IN (
    SELECT key FROM chats WHERE parent_id NOT NULL
    UNION ALL SELECT key FROM chats WHERE id IN (SELECT parent_id FROM chats WHERE parent_id NOT NULL)
    UNION ALL SELECT key FROM chats WHERE started_at IN (SELECT started_at FROM chats GROUP BY 1 HAVING count(*) > 1)
  ) ORDER BY updated_at DESC, message_count DESC, parent_id NOT NULL, id`;

/** How the chats hang together. All numbers are their keys, and all lists have the latest first. */
export class Conversations {
  readonly #latest = new Map<number, number>();
  readonly #sessions = new Map<number, number[]>();
  readonly #trunks = new Map<number, number>();
  readonly #forks: Map<number | undefined, number[]>;

  constructor(related: Session[]) {
    const places = new Map<number, number>();
    for (const { key, holders } of related) {
      const later = (JSON.parse(holders) as number[]).flatMap((holder) => this.#latest.get(holder) ?? []);
      const [latest = key] = later.sort((a, b) => (places.get(a) ?? 0) - (places.get(b) ?? 0));
      places.set(key, places.size);
      this.#latest.set(key, latest);
      this.#sessions.set(latest, [...(this.#sessions.get(latest) ?? []), key]);
    }

    const byId = new Map(related.map((session) => [session.id, session]));
    const origins = new Map(
      related
        .filter(({ key }) => !this.wentOn(key))
        .map((session) => [session.key, this.latestOf(rootOf(session, byId).key)]),
    );
    for (const [key, trunk] of origins)
      if (trunk !== key && origins.get(trunk) === trunk) this.#trunks.set(key, trunk);
    this.#forks = Map.groupBy(this.#trunks.keys(), (fork) => this.#trunks.get(fork));
  }

  /** The session in which a chat went on last, which may be itself. */
  latestOf(chat: number): number {
    return this.#latest.get(chat) ?? chat;
  }

  wentOn(chat: number): boolean {
    return this.latestOf(chat) !== chat;
  }

  /** Every chat that went on. */
  get earlier(): number[] {
    return [...this.#latest.keys()].filter((chat) => this.wentOn(chat));
  }

  /** All the sessions of a chat's conversation, without its forks. */
  sessionsOf(chat: number): number[] {
    return this.#sessions.get(this.latestOf(chat)) ?? [chat];
  }

  earlierThan(chat: number): number[] {
    const sessions = this.sessionsOf(chat);
    return sessions.slice(sessions.indexOf(chat) + 1);
  }

  /** Every fork, with what `trunkOf` gives for it. */
  get trunks(): ReadonlyMap<number, number> {
    return this.#trunks;
  }

  /** For the latest session of a fork: that of the conversation which it parted from. */
  trunkOf(chat: number): number | undefined {
    return this.#trunks.get(chat);
  }

  /** For a latest session: whether it is a fork, or has any. */
  isForked(chat: number): boolean {
    return this.#trunks.has(chat) || this.#forks.has(chat);
  }

  /** The latest session of each. */
  forksOf(chat: number): number[] {
    return this.#forks.get(this.latestOf(chat)) ?? [];
  }
}

function rootOf(session: Session, byId: Map<string | null, Session>): Session {
  const line = new Set([session]);
  let root = session;
  // A set's loop takes in what is added to it, and so ends even if parents form a circle.
  for (root of line) line.add(byId.get(root.parentId) ?? root);
  return root;
}

const known = new WeakMap<ReadDb, { revision: number; conversations: Conversations }>();

export function conversationsIn(db: ReadDb): Conversations {
  const revision = currentRevision(db);
  const last = known.get(db);
  if (last?.revision === revision) return last.conversations;
  const conversations = new Conversations(db.all<Session>(RELATED_LATEST_FIRST));
  known.set(db, { revision, conversations });
  return conversations;
}

/** Narrows conditions for `selectChats`, to leave out each chat whose latest session meets them too. */
export function withoutEarlierSessions(db: ReadDb, conditions: Condition[]): Condition[] {
  const conversations = conversationsIn(db);
  const [clause, ...values] = where(conditions);
  const chosen = new Set(numbers(db, `SELECT key AS n FROM ${withProjects('chats')} ${clause}`, ...values));
  const earlier = [...chosen].filter(
    (chat) => conversations.wentOn(chat) && chosen.has(conversations.latestOf(chat)),
  );
  return [...conditions, [`key NOT ${AMONG}`, JSON.stringify(earlier)]];
}
