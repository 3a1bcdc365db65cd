import { z } from 'zod';
import type { Call } from '#shared/api/index.ts';
import type { Asker } from '#shared/api/memory.ts';
import type { AgentConnection, Excerpt } from '#shared/api/recall.ts';
import { typed } from '#shared/api/rpc.ts';
import { messageOf } from '#shared/errors.ts';
import { AGENT_IDS } from '#shared/model.ts';
import type { AgentId } from '#shared/model.ts';
import { parseJson } from '../../agents/reading/json.ts';
import { agents } from '../../agents/registry.ts';
import type { HostContext } from '../contract/context.ts';
import { EndedTurns } from './ended-turns.ts';
import { HOOK_DEADLINES, PROBE_EVENT } from './hook-protocol.ts';

const HookInput = z.object({
  hook_event_name: z.string(),
  session_id: z.string().optional(),
  cwd: z.string().default(''),
  transcript_path: z.string().nullish(),
  prompt: z.string().default(''),
  source: z.string().optional(),
});
type HookInput = z.output<typeof HookInput>;

/** These go on from an earlier session, whose context has the index of notes already. */
const CONTINUATIONS = new Set<string | undefined>(['resume', 'fork']);

/** Answers the agents' hooks. No answer waits for the writer thread, which a large import keeps busy. */
export class Hooks {
  readonly lastPrompts = new Map<AgentId, AgentConnection['lastPrompt']>();
  readonly #host: HostContext;
  readonly #call: Call;
  readonly #endedTurns: EndedTurns;
  /** What sessions were given that the writer has yet to store. */
  readonly #unrecorded = new Set<{ sessionId: string; ids: string[] }>();

  constructor(host: HostContext) {
    this.#host = host;
    this.#call = typed(host.invokeAs('host'));
    this.#endedTurns = new EndedTurns(this.#call, host.lifetime);
  }

  /** What the hook prints. Any trouble means no memory this time. */
  async answer(body: string, query: URLSearchParams): Promise<string> {
    const deadline = Number(query.get('deadline') ?? Date.now() + HOOK_DEADLINES.runningHostMs);
    const { data: input } = HookInput.safeParse(parseJson(body.trim()));
    if (!input) return '';
    if (input.hook_event_name === PROBE_EVENT) return String(process.pid);
    const agent = AGENT_IDS.find((id) => id === query.get('agent'));
    const asker = { agent, cwd: input.cwd, sessionId: input.session_id, file: input.transcript_path };
    const additionalContext = await this.#contextFor(input, asker, deadline).catch(() => '');
    const hookSpecificOutput = { hookEventName: input.hook_event_name, additionalContext };
    return additionalContext && JSON.stringify({ hookSpecificOutput });
  }

  async #contextFor(input: HookInput, asker: Asker, deadline: number): Promise<string> {
    const { hook_event_name: event } = input;
    const { agent, sessionId, file } = asker;
    if (event === 'UserPromptSubmit') return this.#forPrompt(input.prompt, asker, deadline);
    if (event === 'SessionStart' && !CONTINUATIONS.has(input.source))
      return this.#call('recall.noteIndex', { asker });
    if (event === 'Stop' && agent && sessionId) this.#endedTurns.add({ agent, sessionId, file });
    return '';
  }

  async #forPrompt(received: string, asker: Asker, deadline: number): Promise<string> {
    const { agent, sessionId } = asker;
    const at = Date.now();
    const report = (trouble: string | null) =>
      agent && this.lastPrompts.set(agent, { at: new Date(at).toISOString(), trouble });
    try {
      await this.#endedTurns.justEndedElsewhere(sessionId);
      const { context, passages } = await this.#call('recall.forPrompt', {
        asker,
        prompt: agent ? agents[agent].sharing.typedPrompt(received) : received,
        unrecorded: [...this.#unrecorded].flatMap((given) =>
          given.sessionId === sessionId ? given.ids : [],
        ),
      });
      // The relay has hung up by now, and what never arrived must not count as given.
      const isLate = Date.now() > deadline;
      report(isLate ? 'Afterword took too long to answer.' : null);
      if (!isLate && sessionId && passages.length > 0) this.#record(sessionId, at, passages);
      return context;
    } catch (error) {
      report(messageOf(error));
      return '';
    }
  }

  #record(sessionId: string, at: number, passages: Excerpt[][]): void {
    const given = { sessionId, ids: passages.flat().map(({ id }) => id) };
    this.#unrecorded.add(given);
    this.#host.lifetime
      .busyWith(() => this.#call('recall.record', { sessionId, at, passages }))
      .then(
        () => this.#unrecorded.delete(given),
        () => {}, // A read-only workspace still recalls, and this host goes on remembering.
      );
  }
}
