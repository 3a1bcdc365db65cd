import { createHmac } from 'node:crypto';
import type { ReadOptions, Session, SessionStore } from '../../../agents/sessions.ts';
import { findKnownShapes } from '../../../text/redaction/redact.ts';
import type { Sighting } from '../protocol.ts';

/** A dump of thousands of keys is one leak, and its first rows say so. */
const MOST_OF_A_SESSION = 200;

/** Where each secret first stands in what tools gave back to a session or its subagents. No value leaves this function. */
export async function sightingsIn(store: SessionStore, session: Session, key: string): Promise<Sighting[]> {
  const sightings = new Map<string, Sighting>();
  function note(
    secrets: ReturnType<typeof findKnownShapes>,
    { id, step }: { id: string; step: number | null },
  ): void {
    for (const { kind, value } of secrets) {
      // One tool numbers the lines of a key, and another does not.
      const essence = value.includes('\n') ? (value.match(/[A-Za-z\d+/]{20,}/g) ?? []).join('') : value;
      const fingerprint = createHmac('sha256', key).update(essence).digest('hex').slice(0, 32);
      if (!sightings.has(fingerprint) && sightings.size < MOST_OF_A_SESSION)
        sightings.set(fingerprint, { fingerprint, kind, messageId: id, step });
    }
  }
  const onOutput: ReadOptions['onOutput'] = (output, place) => note(findKnownShapes(output), place);
  try {
    const said: { id: string; at: number }[] = [];
    for await (const { messages } of store.read(session, { quietSince: 0, onOutput }))
      for (const { id, at } of messages) said.push({ id, at });
    for await (const { text, at = Infinity } of store.subagentOutput?.(session) ?? []) {
      const secrets = findKnownShapes(text);
      if (secrets.length === 0) continue;
      const before = said.findLast((message) => message.at <= at) ?? said[0];
      note(secrets, { id: before?.id ?? '', step: null });
    }
  } catch {
    // Import's health tells of a file that cannot be read.
  }
  return [...sightings.values()];
}
