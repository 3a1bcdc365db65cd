import type { LoggedPrompt } from '../../../agents/agent.ts';
import { findSessions } from '../../../agents/discovery.ts';
import { readSideFile } from '../../../agents/reading/records.ts';
import { agents } from '../../../agents/registry.ts';
import { nextPosition, STAND_IN } from '../../../text/messages/arrival.ts';
import type { RawMessage } from '../../../text/messages/arrival.ts';
import { factsOf } from '../protocol.ts';
import type { ParserMethods, Place } from '../protocol.ts';

export const readTitles: ParserMethods['titles'] = async ({ agent, roots }) => {
  const { titleIndex } = agents[agent];
  const entries = titleIndex ? await readSideFile(titleIndex, roots) : [];
  return new Map(entries.map(({ sessionId, title }) => [sessionId, title]));
};

async function loggedSessions({ agent, roots }: Place): Promise<Map<string, LoggedPrompt[]>> {
  const { promptLog } = agents[agent];
  return Map.groupBy(promptLog ? await readSideFile(promptLog, roots) : [], ({ sessionId }) => sessionId);
}

// A prompt is logged before its session has a file.
const YOUNGEST_SWEPT_MS = 60_000;

export const findSwept: ParserMethods['swept'] = async (place) => {
  const logged = await loggedSessions(place);
  if (logged.size > 0)
    for (const { id } of findSessions(agents[place.agent], place.roots).sessions) logged.delete(id);
  return Array.from(logged, ([id, prompts]) => ({ id, activeAt: prompts.at(-1)?.at ?? 0 })).filter(
    ({ activeAt }) => activeAt < Date.now() - YOUNGEST_SWEPT_MS,
  );
};

export const rescuePrompts: ParserMethods['rescue'] = async ({ sessionIds, ...place }) => {
  const logged = await loggedSessions(place);
  return sessionIds.map((sessionId) => {
    const prompts = logged.get(sessionId) ?? [];
    let position = 0;
    const messages = prompts.map(({ at, text }): RawMessage => {
      position = nextPosition(position, at);
      return { id: `${STAND_IN}${sessionId}:${position}`, position, role: 'user', at, text };
    });
    return {
      chat: { ...factsOf(place.agent, sessionId), folder: prompts[0]?.folder, promptsOnly: true },
      messages,
    };
  });
};
