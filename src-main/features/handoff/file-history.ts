import { isWithin, withoutVisitsTo } from '../../agents/sessions.ts';
import type { Session, SessionStore, Trace } from '../../agents/sessions.ts';
import type { RawMessage } from '../../text/messages/arrival.ts';
import { partsOf } from './history.ts';
import type { History, Part } from './history.ts';
import { Newest, Traces } from './traces.ts';

export interface FileHistory extends History {
  /** Of all the messages in the file, undone ones too. */
  ids: Set<string>;
}

/** What a file holds, and the workspace does not. */
export interface LeftOut {
  isExcluded: (folder: string, at: number) => boolean;
  hasGone: (id: string) => boolean;
}

/** Reads a session as import does, and puts back the calls, results and summary that import leaves out. */
export async function fileHistory(
  { store, session }: { store: SessionStore; session: Session },
  { isExcluded, hasGone }: LeftOut = { isExcluded: () => false, hasGone: () => false },
): Promise<FileHistory> {
  const traces = new Traces();
  const onTrace = (trace: Trace, position: number) => traces.add(trace, position);
  const messages = new Map<string, RawMessage>();
  const texts = new Newest();
  let leavesTurnsOut = false;

  for await (const portion of store.read(session, { quietSince: 0, onTrace })) {
    for (const mark of portion.marks)
      for (const message of messages.values())
        if (isWithin(mark, message.position)) message.undone = mark.undone;
    for (const id of portion.withdrawn) messages.delete(id);
    const admitted = withoutVisitsTo(isExcluded, portion).filter(({ id }) => !hasGone(id));
    leavesTurnsOut ||= admitted.length < portion.messages.length;
    for (const message of admitted) {
      const isOpening = messages.size === 0;
      const size = message.text.length + JSON.stringify(message.steps ?? []).length;
      messages.set(message.id, message);
      if (!isOpening) texts.add(size, () => Object.assign(message, { text: '', steps: [] }));
    }
  }
  // A summary may tell of them.
  if (leavesTurnsOut) traces.summaries.length = 0;
  const inOrder = [...messages.values()].sort((a, b) => a.position - b.position);
  return { ...assemble(inOrder, traces), ids: new Set(messages.keys()) };
}

function assemble(messages: RawMessage[], traces: Traces): History {
  const live = messages.filter(({ undone }) => !undone);
  const held = live.filter(({ text }) => text !== '');
  const callsAfter = (message?: RawMessage) => (message && traces.calls.get(message.position)) ?? [];

  const parts = held.flatMap((message, index): Part[] => {
    const { position, at } = message;
    const [previous, next] = [held[index - 1], held[index + 1]];
    const callParts = (id: string, calls = callsAfter(message)) =>
      calls.map((call): Part => ({ id, position, at, role: 'tools', call }));
    if (message.role !== 'tools')
      return [...partsOf(message), ...(next?.role === 'tools' ? [] : callParts(`${message.id}:calls`))];
    // A script is recorded before the commands that it runs, and only those make a line.
    const calls = [...(previous?.role === 'tools' ? [] : callsAfter(previous)), ...callsAfter(message)];
    return calls.length > 0 ? callParts(message.id, calls) : partsOf(message);
  });

  const undone = new Set(messages.filter((message) => message.undone).map(({ position }) => position));
  const last = traces.summaries.findLast(({ text, position }) => text && !undone.has(position));
  const history = { parts, undone: undone.size, passedOver: live.length - held.length };
  if (!last) return history;
  const sees = parts.findLastIndex(({ position }) => position <= last.position) + 1;
  const firstKept = parts.findIndex(({ id }) => last.kept.includes(id));
  return { ...history, summary: { text: last.text, covers: firstKept === -1 ? sees : firstKept, sees } };
}
