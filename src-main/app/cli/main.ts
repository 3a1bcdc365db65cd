import { CommanderError } from 'commander';
import { codeOf, messageOf } from '#shared/errors.ts';
import { core } from './core.ts';
import { createProgram } from './program.ts';
import { tell } from './terminal.ts';

const EXIT = { failure: 1, usage: 2, locked: 3 };

function exitCodeOf(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : EXIT.usage;
  if (codeOf(error) === 'invalid-input') return EXIT.usage;
  return codeOf(error) === 'locked' ? EXIT.locked : EXIT.failure;
}

async function main(): Promise<void> {
  try {
    await createProgram().parseAsync(process.argv.slice(2), { from: 'user' });
  } catch (error) {
    // Commander prints its own errors, and a closed pipe only means that the reader has seen enough.
    if (codeOf(error) === 'EPIPE') return;
    if (!(error instanceof CommanderError)) tell(`afterword: ${messageOf(error)}`);
    process.exitCode = exitCodeOf(error);
  } finally {
    await core.close();
  }
}

void main();
