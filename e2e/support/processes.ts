import { spawn } from 'node:child_process';
import type { ChildProcessWithoutNullStreams, SpawnOptionsWithoutStdio } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';

/** Starts programs, and can end those that still run. */
export class Processes {
  readonly #running = new Set<ChildProcessWithoutNullStreams>();

  start(file: string, args: string[], options: SpawnOptionsWithoutStdio) {
    const child = spawn(file, args, options);
    this.#running.add(child);
    child.on('exit', () => this.#running.delete(child));
    child.stdin.on('error', () => {});
    return child;
  }

  async end(signal: NodeJS.Signals) {
    await Promise.all([...this.#running].map((child) => (child.kill(signal), once(child, 'exit'))));
  }
}

/** Gives a program its input, and waits for its end. */
export async function outcomeOf(child: ChildProcessWithoutNullStreams, input = '') {
  child.stdin.end(input);
  const [stdout, stderr, [status]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'exit'),
  ]);
  return { status, stdout, stderr };
}
