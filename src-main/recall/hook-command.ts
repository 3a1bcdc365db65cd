import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { writeOut } from '../cli/terminal.ts';
import { startBackgroundHost } from '../host/background.ts';
import { post } from '../host/socket-client.ts';
import { workspacePaths } from '../workspace/paths.ts';
import { HOOK_DEADLINES, HOOK_ROUTE } from './hook-protocol.ts';

const RETRY_MS = 10;

/** Relays a hook, starting a host if there is none. Whatever goes wrong, it ends in time, silent and with 0. */
export async function relayHook(agent = ''): Promise<void> {
  const giveUp = () => process.exit(0);
  process.on('uncaughtException', giveUp);
  const deadline = Math.floor(performance.timeOrigin) + HOOK_DEADLINES.commandMs;
  setTimeout(giveUp, Math.max(0, deadline - Date.now())).unref();
  const query = new URLSearchParams({ agent, deadline: String(deadline) });
  await text(process.stdin)
    .then((input) => askHost(`${HOOK_ROUTE}?${query.toString()}`, input))
    .then(writeOut)
    .catch(giveUp);
}

async function askHost(route: string, input: string): Promise<string> {
  const { socket } = workspacePaths();
  for (; ; await sleep(RETRY_MS)) {
    const answer = await post(socket, route, input);
    if (answer !== undefined) return answer;
    await startBackgroundHost();
  }
}
