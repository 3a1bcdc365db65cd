import type { Agent, LoggedPrompt } from '../../../agents/agent.ts';
import { readPastedChats } from '../../../agents/reading/pasted-chat.ts';
import type { SessionStore } from '../../../agents/sessions.ts';
import { nextPosition, STAND_IN } from '../../../text/messages/arrival.ts';
import type { RawMessage } from '../../../text/messages/arrival.ts';
import { factsOf } from '../protocol.ts';
import type { Rescued, SweptSession } from '../protocol.ts';

function loggedSessions(agent: Agent, roots: string[]): Map<string, LoggedPrompt[]> {
  return Map.groupBy(agent.loggedPrompts?.(roots) ?? [], ({ sessionId }) => sessionId);
}

// A prompt is logged before its session has a file.
const YOUNGEST_SWEPT_MS = 60_000;

export function findSwept(agent: Agent, roots: string[], store: SessionStore): SweptSession[] {
  const logged = loggedSessions(agent, roots);
  if (logged.size > 0) for (const { id } of store.list().sessions) logged.delete(id);
  return Array.from(logged, ([id, prompts]) => ({ id, activeAt: prompts.at(-1)?.at ?? 0 })).filter(
    ({ activeAt }) => activeAt < Date.now() - YOUNGEST_SWEPT_MS,
  );
}

export function rescuePrompts(agent: Agent, roots: string[], sessionIds: string[]): Rescued[] {
  const logged = loggedSessions(agent, roots);
  return sessionIds.map((sessionId) => {
    const prompts = logged.get(sessionId) ?? [];
    const visits: Rescued['visits'] = [];
    let position = 0;
    const messages = prompts.map(({ at, text, folder }): RawMessage => {
      position = nextPosition(position, at);
      if (folder) visits.push({ folder, from: position, to: position });
      const { rest } = readPastedChats(text);
      return { id: `${STAND_IN}${sessionId}:${position}`, position, role: 'user', at, text: rest };
    });
    const chat = { ...factsOf(agent.id, sessionId), folder: prompts[0]?.folder, promptsOnly: true };
    return { chat, messages, visits };
  });
}
