import { spawn } from 'node:child_process';
import { once } from 'node:events';
import net from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

const START_MS = 90_000;

export async function listenOnLoopback(server: net.Server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return (server.address() as net.AddressInfo).port;
}

export async function freePorts(amount: number) {
  const servers = Array.from({ length: amount }, () => net.createServer());
  const ports = await Promise.all(servers.map(listenOnLoopback));
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

/** Starts a program with next to no environment, and waits until `probe` succeeds. Use it with `await using`. */
export async function startServer(
  file: string,
  args: string[],
  env: Record<string, string>,
  probe: () => Promise<unknown>,
) {
  // In a group of its own, so that its children end with it.
  const child = spawn(file, args, { env, cwd: env.HOME, stdio: 'ignore', detached: true });
  const exited = once(child, 'exit');
  const isRunning = () => child.exitCode === null && child.signalCode === null;
  async function stop() {
    if (isRunning()) process.kill(-child.pid!, 'SIGKILL');
    await exited;
  }
  for (const deadline = Date.now() + START_MS; ; await sleep(100)) {
    try {
      await probe();
      return { [Symbol.asyncDispose]: stop };
    } catch (cause) {
      if (isRunning() && Date.now() < deadline) continue;
      await stop();
      throw new Error(`${file} did not start.`, { cause });
    }
  }
}
