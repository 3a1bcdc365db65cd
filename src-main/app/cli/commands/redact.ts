import { buffer } from 'node:stream/consumers';
import type { Command } from 'commander';
import { AfterwordError } from '#shared/errors.ts';
import { inputLines, printJson, writeOut } from '../terminal.ts';

export function redactionCommands(program: Command): void {
  program
    .command('redact')
    .description('copy stdin to stdout with credentials removed')
    .option('--jsonl', 'read and write one {"text": …} a line')
    .action(async ({ jsonl }: { jsonl?: boolean }) => {
      const { redact } = await import('../../../text/redaction/redact.ts');
      if (!jsonl) return writeOut(redact((await buffer(process.stdin)).toString()).text);
      let number = 0;
      for await (const line of inputLines()) {
        number++;
        if (line.trim()) await printJson({ text: redact(textOf(line, number)).text });
      }
    });
}

function textOf(line: string, number: number): string {
  try {
    const { text } = JSON.parse(line) as { text: unknown };
    if (typeof text === 'string') return text;
  } catch {
    // The parser's own message would quote the line, secrets and all.
  }
  throw new AfterwordError('failed', `Line ${number} is not a JSON object with a "text" string.`);
}
