import type { Agent, Session, SessionPlan } from '../../agents/agent.ts';
import type { Trace } from '../../agents/continuing.ts';
import { SessionReading } from '../../agents/reading/session-reading.ts';
import type { RawMessage } from '../../text/messages/arrival.ts';
import { partsOf } from './history.ts';
import type { History, Part } from './history.ts';
import { Newest, Traces } from './traces.ts';

const BATCH_CHARACTERS = 1_000_000;

export interface FileHistory extends History {
  /** Of all the messages in the file, undone ones too. */
  ids: Set<string>;
}

/** Reads a session as import does, and puts back the calls, results and summary that import leaves out. */
export async function fileHistory(agent: Agent, session: Session, roots: string[]): Promise<FileHistory> {
  const traces = new Traces();
  const reading = new SessionReading(tapped(await agent.openSessions(roots)(session), agent, traces));
  const messages = new Map<string, RawMessage>();
  const texts = new Newest();

  function collect(): void {
    const { messages: more, marks } = reading.handOver(true);
    for (const { from, to, undone } of marks)
      for (const message of messages.values())
        if (message.position >= from && message.position <= to) message.undone = undone;
    for (const message of more) {
      const isOpening = messages.size === 0;
      const size = message.text.length + JSON.stringify(message.steps ?? []).length;
      messages.set(message.id, message);
      if (!isOpening) texts.add(size, () => Object.assign(message, { text: '', steps: [] }));
    }
  }

  for await (const _ of reading.advance())
    if (reading.transcript.heldCharacters > BATCH_CHARACTERS) collect();
  reading.takeUnfinishedLine();
  collect();
  return { ...assemble([...messages.values()], traces), ids: new Set(messages.keys()) };
}

/** The same plan, which also parses the lines with traces, and tells where in the chat each of them stands. */
function tapped(plan: SessionPlan, { continuing }: Agent, traces: Traces): SessionPlan {
  interface Item {
    record: unknown;
    found: Trace[];
  }
  const { format, parts } = plan;
  const wrapped: SessionPlan<Item> = {
    format: {
      ...format,
      skim(line) {
        const record = !line.overflowed && continuing.mayHoldTraces(line) ? undefined : format.skim(line);
        return record === undefined ? undefined : { record, found: [] };
      },
      classify: (json) => ({ record: format.classify(json), found: continuing.tracesIn(json) }),
    },
    parts: parts.map((part) => ({ ...part, endsAt: ({ record }) => part.endsAt?.(record) === true })),
    createReader(transcript) {
      const reader = plan.createReader(transcript);
      return {
        opensTurn: ({ record }) => reader.opensTurn(record),
        take({ record, found }) {
          reader.take(record);
          for (const trace of found) traces.add(trace, transcript.position);
        },
        settle: () => reader.settle?.(),
        state: () => undefined,
        mayHaveEnded: false,
      };
    },
  };
  return wrapped;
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
