import type { ImportProblem } from '#shared/api/import.ts';
import type { AgentId } from '#shared/model.ts';
import type { Session } from '../../agents/agent.ts';
import { describeFile, distinctFiles } from '../../agents/discovery.ts';
import type { Discovery } from '../../agents/discovery.ts';

/** What the agents' folders held at the last look. */
export class OnDisk {
  readonly #agents = new Map<AgentId, { sessions: Map<string, Session>; problems: ImportProblem[] }>();

  get size(): number {
    return [...this.#agents.values()].reduce((sum, { sessions }) => sum + sessions.size, 0);
  }

  of(agent: AgentId): { sessions: Map<string, Session>; problems: ImportProblem[] } | undefined {
    return this.#agents.get(agent);
  }

  replace(agent: AgentId, { sessions, problems }: Discovery): void {
    this.#agents.set(agent, {
      sessions: new Map(sessions.map((session) => [session.id, session])),
      problems,
    });
  }

  /** A session as it is this moment: its known files, and perhaps new ones. Undefined when none is left. */
  lookAgain(agent: AgentId, id: string, morePaths: string[] = []): Session | undefined {
    const sessions = this.#agents.get(agent)?.sessions;
    const paths = new Set([...(sessions?.get(id)?.files.map(({ path }) => path) ?? []), ...morePaths]);
    const files = distinctFiles([...paths].flatMap((path) => describeQuietly(path) ?? []));
    if (files.length === 0) return void sessions?.delete(id);
    const session = { agent, id, files };
    sessions?.set(id, session);
    return session;
  }
}

/** The next scan reports what is wrong with it. */
function describeQuietly(path: string) {
  try {
    return describeFile(path);
  } catch {
    return undefined;
  }
}
