import { AMONG } from '../../platform/database/database.ts';
import type { ReadDb } from '../../platform/database/database.ts';
import { stepCount } from '../../text/messages/content.ts';
import { joinedLine, sequelId } from '../../text/messages/tool-line.ts';
import { storedMessage } from '../chats/messages.ts';
import type { Content } from '../chats/messages.ts';
import type { MessageRecord } from './records.ts';

type Lookup = (id: string) => Content | undefined;

/**
 * Version 0.1 stored a run of tools in one line, which an import now cuts at a plan or an answer. Where the two forms
 * meet, the one line stays, as every version prefers the longer. `repeated` are the ids of the parts that it takes in.
 */
export function withRunsRejoined(db: ReadDb, arrived: MessageRecord[]) {
  const byId = new Map(arrived.map((message) => [message.id, message]));
  const repeated: string[] = [];
  const here: Lookup = (id) => storedMessage(db, id);
  for (const id of cutRunsAmong(db, arrived)) {
    const [stored, sent] = [here(id), byId.get(id)];
    if (!stored || !sent || stepCount(stored) === stepCount(sent)) continue;
    const isCutHere = stepCount(stored) < stepCount(sent);
    const rest = sequelsOf(id, isCutHere ? here : (sequel) => byId.get(sequel));
    const [first, whole] = isCutHere ? [stored, sent] : [sent, stored];
    if (!goesOnWith(whole, stepCount(first), rest[0])) continue;
    const joined = joinedLine([first, ...rest]);
    // The parts know more of their steps, unless the whole line has more of them.
    if (stepCount(joined) >= stepCount(whole))
      byId.set(id, { ...sent, ...joined, version: Math.max(stored.version ?? 0, sent.version ?? 0) + 1 });
    repeated.push(...rest.map((part) => part.id));
  }
  for (const id of repeated) byId.delete(id);
  return { messages: [...byId.values()], repeated };
}

/** For an export, which changes no stored line: it must not add the parts that one holds already. */
export function withoutRepeatedParts<Message extends Content>(db: ReadDb, arrived: Message[]): Message[] {
  const byId = new Map(arrived.map((message) => [message.id, message]));
  const repeated = cutRunsAmong(db, arrived).flatMap((id) => {
    const [whole, first] = [storedMessage(db, id), byId.get(id)];
    const rest = sequelsOf(id, (sequel) => byId.get(sequel));
    if (!whole || !first || !goesOnWith(whole, stepCount(first), rest[0])) return [];
    let steps = stepCount(first);
    return rest.filter((part) => (steps += stepCount(part)) <= stepCount(whole));
  });
  return arrived.filter((message) => !repeated.includes(message));
}

/** The lines that have a second part on either side. */
function cutRunsAmong(db: ReadDb, arrived: Content[]): string[] {
  const lines = arrived.filter(({ steps }) => steps).map(({ id }) => id);
  const seconds = JSON.stringify(lines.map((id) => sequelId(id, 1)));
  const known = db.column<string>(`SELECT id FROM messages WHERE id ${AMONG}`, seconds);
  const all = new Set([...known, ...lines]);
  return lines.filter((id) => all.has(sequelId(id, 1)));
}

function sequelsOf(id: string, find: Lookup): Content[] {
  const parts: Content[] = [];
  for (let part; (part = find(sequelId(id, parts.length + 1)));) parts.push(part);
  return parts;
}

/** False of a line that has merely grown. A step that was not carried out may have gained a label in front. */
function goesOnWith(whole: Content, from: number, sequel: Content | undefined): boolean {
  const step = whole.steps?.[from];
  return step !== undefined && sequel?.steps?.[0]?.detail.endsWith(step.detail) === true;
}
