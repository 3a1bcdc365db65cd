import fs from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { HOOK_DEADLINES, HOOK_ROUTE } from '../../../features/recall/hook-protocol.ts';
import { startBackgroundHost } from '../../../platform/host/background.ts';
import { post } from '../../../platform/host/socket-client.ts';
import { workspacePaths } from '../../../platform/workspace/paths.ts';
import { writeOut } from '../terminal.ts';

const RETRY_MS = 10;
/** A prompt's hook that starts this soon after a `SessionStart` gave up was waiting for it. */
const SAME_PROMPT_MS = 1_000;

/** Relays a hook, starting a host if there is none. Whatever goes wrong, it ends in time, silent and with 0. */
export async function relayHook(agent = ''): Promise<void> {
  const giveUp = () => process.exit(0);
  process.on('uncaughtException', giveUp);
  at(afterLaunch(HOOK_DEADLINES.commandMs), giveUp);
  await relay(agent, giveUp).catch(giveUp);
}

async function relay(agent: string, giveUp: () => void): Promise<void> {
  const input = await text(process.stdin);
  const isStart = /"hook_event_name":\s*"SessionStart"/.test(input);
  const missedStart = path.join(workspacePaths().root, 'missed-hook');
  const missedAt = fs.statSync(missedStart, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const hasWaited = Math.abs(performance.timeOrigin - missedAt) < SAME_PROMPT_MS;
  const { sessionStartMs, afterMissedStartMs, commandMs } = HOOK_DEADLINES;
  const deadline = afterLaunch(isStart ? sessionStartMs : hasWaited ? afterMissedStartMs : commandMs);
  at(deadline, () => {
    if (isStart) fs.writeFileSync(missedStart, '');
    giveUp();
  });
  const query = new URLSearchParams({ agent, deadline: String(deadline) });
  await writeOut(await askHost(`${HOOK_ROUTE}?${query.toString()}`, input));
}

function afterLaunch(ms: number): number {
  return Math.floor(performance.timeOrigin) + ms;
}

function at(time: number, act: () => void): void {
  setTimeout(act, Math.max(0, time - Date.now())).unref();
}

async function askHost(route: string, input: string): Promise<string> {
  const { socket } = workspacePaths();
  for (; ; await sleep(RETRY_MS)) {
    const answer = await post(socket, route, input);
    if (answer !== undefined) return answer;
    await startBackgroundHost();
  }
}
