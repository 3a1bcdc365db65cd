import type { Message, Source } from '#shared/model.ts';
import type { ReadDb } from '../../platform/database/database.ts';

interface Link {
  key: number;
  source: Source;
  parentId: string | null;
}

const LINK = 'SELECT key, source, parent_id AS parentId FROM chats';

/** Gives a function that marks a message with its agent: that of the earliest ancestor which holds it. */
export function writerMarker(db: ReadDb, chat: number): (message: Message) => Message {
  const line: Link[] = [];
  for (
    let link = db.get<Link>(`${LINK} WHERE key = ?`, chat);
    link;
    link = db.get(`${LINK} WHERE id = ?`, link.parentId)
  ) {
    if (line.some(({ key }) => key === link?.key)) break;
    line.unshift(link);
  }
  const own = line.at(-1)?.source;
  if (line.every(({ source }) => source === own)) return (message) => message;

  return (message) => {
    if (message.role === 'user') return message;
    const holders = db.column<number>(
      'SELECT chat FROM messages JOIN entries ON message = key WHERE id = ?',
      message.id,
    );
    const writtenBy = line.find(({ key }) => holders.includes(key))?.source;
    return writtenBy === own ? message : { ...message, writtenBy };
  };
}
