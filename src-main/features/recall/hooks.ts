import type { Call } from '#shared/api/index.ts';
import type { Asker } from '#shared/api/memory.ts';
import type { AgentConnection, Excerpt } from '#shared/api/recall.ts';
import { typed } from '#shared/api/rpc.ts';
import { messageOf } from '#shared/errors.ts';
import { AGENT_IDS } from '#shared/model.ts';
import type { AgentId } from '#shared/model.ts';
import { parseObject } from '../../agents/reading/json.ts';
import { agents } from '../../agents/registry.ts';
import { readHookCall } from '../../agents/settings/hook-calls.ts';
import type { HookCall } from '../../agents/settings/hook-calls.ts';
import type { HostContext } from '../contract/context.ts';
import { EndedTurns } from './ended-turns.ts';
import { HOOK_DEADLINES, PROBE_EVENT } from './hook-protocol.ts';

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
    const input = parseObject(body.trim());
    if (!input) return '';
    if (input.hook_event_name === PROBE_EVENT) return String(process.pid);
    const agent = AGENT_IDS.find((id) => id === query.get('agent'));
    const call = ((agent && agents[agent].sharing?.readHookCall) ?? readHookCall)(input);
    const asker = { agent, cwd: call.folder, sessionId: call.sessionId, file: call.file };
    const context = await this.#contextFor(call, asker, deadline).catch(() => '');
    return context && call.answer(context);
  }

  async #contextFor({ event, prompt }: HookCall, asker: Asker, deadline: number): Promise<string> {
    const { agent, sessionId, file } = asker;
    if (event === 'prompt') return this.#forPrompt(prompt, asker, deadline);
    if (event === 'new-session') return this.#call('recall.noteIndex', { asker });
    if (event === 'turn-end' && agent && sessionId) this.#endedTurns.add({ agent, sessionId, file });
    return '';
  }

  async #forPrompt(prompt: string, asker: Asker, deadline: number): Promise<string> {
    const { agent, sessionId } = asker;
    const at = Date.now();
    const report = (trouble: string | null) =>
      agent && this.lastPrompts.set(agent, { at: new Date(at).toISOString(), trouble });
    try {
      await this.#endedTurns.justEndedElsewhere(sessionId);
      const { context, passages } = await this.#call('recall.forPrompt', {
        asker,
        prompt,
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
