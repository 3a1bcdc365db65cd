import type { Command } from 'commander';
import type { Note } from '#shared/api/notes.ts';
import { sourceName } from '#shared/model.ts';
import { splitNote } from '#shared/note-text.ts';
import { call } from '../core.ts';
import { columns, report, tell } from '../terminal.ts';

export function noteCommands(program: Command): void {
  program
    .command('notes')
    .description("print the notes kept from the agents' memory")
    .option('--json', 'print JSON')
    .action(async (options: { json?: boolean }) => {
      await report(options, await call('notes.all'), (notes) => notes.map(describe).join('\n\n') || NO_NOTES);
      for (const { path, cause } of await call('notes.problems')) tell(`Skipped ${path}: ${cause}`);
    });
}

const NO_NOTES = "No notes yet. `afterword import` brings in the agents' memory files.";

function describe({ id, source, project, folder, name, text }: Note): string {
  const heading = columns(id, sourceName(source), project && `[${project}]`, folder, name);
  return `${heading}\n${splitNote(text).body.replace(/^(?=.)/gm, '    ')}`;
}
