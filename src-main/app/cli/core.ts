import { setTimeout as sleep } from 'node:timers/promises';
import { typed } from '#shared/api/rpc.ts';
import { HostConnection } from '../host/connection.ts';
import { percent, tell, withProgress } from './terminal.ts';

const PATIENCE_MS = 500;

/** A command's way to the core: the running host, or else one of its own until it ends. */
export const core = new HostConnection('cli', 'command');

let isFirst = true;

/** A command's first call may have to wait for the upgrade of an older workspace, and then says so. */
export const call = typed(async (name, input) => {
  const answer = core.invoke(name, input);
  if (!isFirst) return answer;
  isFirst = false;
  const hasAnswered = await Promise.race([
    Promise.allSettled([answer]),
    sleep(PATIENCE_MS, null, { ref: false }),
  ]);
  if (hasAnswered || (await upgradeSoFar()) === undefined) return answer;
  tell('Upgrading the workspace. This happens once, and is safe to interrupt.');
  return withProgress(answer, async () => percent(await upgradeSoFar()));
});

async function upgradeSoFar(): Promise<number | undefined> {
  const host = await core.call('host.state').catch(() => undefined);
  return host?.state === 'upgrading' ? host.fraction : undefined;
}
