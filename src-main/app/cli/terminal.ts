import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { AfterwordError, codeOf } from '#shared/errors.ts';
import { linesOf } from '../../platform/files/lines.ts';

const leaveToCallback = () => {};

/** Writes exactly this to stdout, and waits for a slow reader. */
export function writeOut(content: string): Promise<void> {
  const { stdout } = process;
  if (!stdout.listeners('error').includes(leaveToCallback)) stdout.on('error', leaveToCallback);
  return new Promise((resolve, reject) =>
    stdout.write(content, (error) => (error ? reject(error) : resolve())),
  );
}

/** Chat text could otherwise move the cursor, retitle the terminal or set the clipboard. */
export function printable(content: string): string {
  return content.replaceAll('\r\n', '\n').replace(/[^\P{Cc}\n\t]/gu, '\uFFFD');
}

/** One line of a listing, without its empty cells. */
export function columns(...cells: (string | false | null)[]): string {
  return cells.filter(Boolean).join('  ');
}

/** A result for people, on stdout. A reader that has seen enough does not stop what the command does next. */
export async function print(content: string): Promise<void> {
  try {
    await writeOut(`${printable(content)}\n`);
  } catch (error) {
    if (codeOf(error) !== 'EPIPE') throw error;
  }
}

export function printJson(value: unknown): Promise<void> {
  return writeOut(`${JSON.stringify(value)}\n`);
}

/** Prints a result as JSON if `--json` was given, and otherwise as `describe` words it. */
export function report<Result>(
  { json }: { json?: boolean },
  result: Result,
  describe: (result: Result) => string,
): Promise<void> {
  return json ? printJson(result) : print(describe(result));
}

/** Progress, advice or an error, on stderr. */
export function tell(message: string): void {
  process.stderr.write(`${printable(message)}\n`);
}

export function percent(fraction: number | undefined): string {
  return fraction === undefined ? '' : `${Math.round(fraction * 100)}%`;
}

const PROGRESS_EVERY_MS = 500;

/** At a terminal, keeps a line on stderr up to date until the work has ended. */
export async function withProgress<Result>(
  work: Promise<Result>,
  describe: () => Promise<string>,
): Promise<Result> {
  if (!process.stderr.isTTY) return work;
  const show = (line: string) => process.stderr.write(`\r\x1b[K${line}`);
  const ended = Promise.allSettled([work]);
  while (!(await Promise.race([ended, sleep(PROGRESS_EVERY_MS, undefined, { ref: false })])))
    show(await describe());
  show('');
  return work;
}

/** Lines of stdin as they come. */
export async function* inputLines(): AsyncGenerator<string> {
  for await (const line of linesOf(process.stdin, { strict: false })) yield line.replace(/\r$/, '');
}

/** From a hidden prompt, or else all of stdin without its final newline. Never from arguments. */
export async function readSecret(message: string, { twice = false } = {}): Promise<string> {
  if (!process.stdin.isTTY) return (await text(process.stdin)).replace(/\r?\n$/, '');
  const { default: password } = await import('@inquirer/password');
  const ask = (question: string) => password({ message: question }, { output: process.stderr });
  const secret = await ask(message);
  if (twice && secret !== (await ask('Once more')))
    throw new AfterwordError('failed', 'The two did not match. Nothing was changed.');
  return secret;
}

const ADVISED_LENGTH = 12;

export async function readNewPassphrase(message: string): Promise<string> {
  const passphrase = await readSecret(message, { twice: true });
  if (passphrase && passphrase.length < ADVISED_LENGTH)
    tell('That passphrase is short, so it could be guessed. Several words are safer.');
  return passphrase;
}

/** Goes on only with `--yes`, or a yes typed at a terminal. */
export async function confirm({ yes }: { yes?: boolean }, question: string): Promise<void> {
  if (yes) return;
  if (!process.stdin.isTTY) throw new AfterwordError('invalid-input', `${question} Add --yes to go ahead.`);
  if (!(await askYesOrNo(question))) throw new AfterwordError('failed', 'Nothing was changed.');
}

export async function askYesOrNo(question: string): Promise<boolean> {
  const { default: ask } = await import('@inquirer/confirm');
  return ask({ message: printable(question), default: false }, { output: process.stderr });
}
