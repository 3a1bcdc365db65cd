import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import type { Call } from '#shared/api/index.ts';
import type { ConnectionLink } from '#shared/api/recall.ts';
import { typed } from '#shared/api/rpc.ts';
import { messageOf } from '#shared/errors.ts';
import { AGENT_NAMES } from '#shared/model.ts';
import type { AgentId } from '#shared/model.ts';
import type { CommandLine } from '#shared/shell.ts';
import { firstLine } from '#shared/text.ts';
import { version } from '../../../../package.json' with { type: 'json' };
import type { HostContext } from '../../contract/context.ts';
import { PROBE_EVENT } from '../hook-protocol.ts';
import { readState } from './connect.ts';
import { commandsFor } from './relay.ts';

const TIMEOUT_MS = 15_000;

/** Tries each link as the agent would use it. */
export async function tryLinks({ paths, invokeAs }: HostContext, agent: AgentId): Promise<ConnectionLink[]> {
  const name = AGENT_NAMES[agent];
  const call = typed(invokeAs('host'));
  const { state, step } = await readState(paths, agent);
  const settings = `${name}'s settings`;
  if (state === 'off') return [{ name: settings, fault: `${name} is not connected.` }];

  const { hook, mcp } = commandsFor(process.platform, paths, agent);
  return [
    { name: settings, fault: state === 'broken' ? step : null },
    ...(state === 'broken' ? [] : [{ name: `${name}'s permission`, fault: step }]),
    await link('Hook', () => tryHook(hook)),
    await link('MCP server', () => tryServer(mcp)),
    await link('Workspace', () =>
      call('recall.forPrompt', { asker: { agent, cwd: '' }, prompt: 'Afterword', unrecorded: [] }),
    ),
    await link('Import', () => requireImport(call, agent)),
  ];
}

async function link(name: string, attempt: () => Promise<unknown>): Promise<ConnectionLink> {
  return { name, fault: await attempt().then(() => null, messageOf) };
}

async function tryHook([file, ...args]: CommandLine): Promise<void> {
  const running = promisify(execFile)(file, args, { timeout: TIMEOUT_MS, windowsHide: true });
  running.child.stdin?.on('error', () => {}).end(JSON.stringify({ hook_event_name: PROBE_EVENT }));
  const { stdout } = await running.catch(() => ({ stdout: '' }));
  if (stdout !== String(process.pid))
    throw new Error(
      `The hook did not reach Afterword. Connect again to repair ${[file, ...args].join(' ')}.`,
    );
}

async function tryServer([command, ...args]: CommandLine): Promise<void> {
  const client = new Client({ name: 'afterword', version });
  try {
    await client.connect(new StdioClientTransport({ command, args, stderr: 'ignore' }), {
      timeout: TIMEOUT_MS,
    });
    await client.listTools();
  } catch (error) {
    const cause = firstLine(messageOf(error));
    throw new Error(`The server did not start (${cause}). Connect again to repair it.`, { cause: error });
  } finally {
    await client.close();
  }
}

async function requireImport(call: Call, agent: AgentId): Promise<void> {
  // A workspace that cannot say is reported as the link before.
  const settings = await call('agents.list').catch(() => []);
  if (!settings.some(({ id, enabled }) => id === agent && !enabled)) return;
  throw new Error(
    `${AGENT_NAMES[agent]}'s sessions are not imported, so nothing said there is remembered. Switch it on in Settings → Agents.`,
  );
}
