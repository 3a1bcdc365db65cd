import { once } from 'node:events';
import { VIRTUAL_SCREEN } from '../../scripts/setup/system.ts';
import { Processes } from './processes.ts';

/** Gives this process an Xvfb display of its own. Use it with `await using`. */
export async function startVirtualDisplay() {
  const processes = new Processes();
  // It takes a free number, and prints that once it is ready.
  const options = ['-displayfd', '1', '-screen', '0', VIRTUAL_SCREEN, '-nolisten', 'tcp', '-noreset'];
  const server = processes.start('Xvfb', options, {});
  server.stderr.resume();
  const [number] = await once(server.stdout, 'data');
  process.env.DISPLAY = `:${Number.parseInt(number)}`;
  return { [Symbol.asyncDispose]: () => processes.end('SIGTERM') };
}
