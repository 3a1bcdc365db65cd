import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';

export const toLines = (records: object[]) => records.map((record) => `${JSON.stringify(record)}\n`).join('');

/** A Claude Code session on disk that a test can go on writing, a finished turn at a time. */
export class ClaudeSession {
  readonly id: string;
  readonly cwd: string;
  readonly file: string;
  #last: string | null = null;
  #clock: number;

  constructor(
    home: string,
    { id = randomUUID() as string, cwd = '/home/dev/work/demo', at = Date.now() - 3_600_000 } = {},
  ) {
    this.id = id;
    this.cwd = cwd;
    this.#clock = at;
    this.file = path.join(home, '.claude/projects', cwd.replace(/[^A-Za-z0-9]/g, '-'), `${id}.jsonl`);
  }

  turn(prompt: string, reply: string) {
    const content = [{ type: 'text', text: reply }];
    return this.append([
      this.record({ type: 'user', message: { role: 'user', content: prompt }, origin: { kind: 'human' } }),
      this.record({
        message: {
          id: `msg_${randomUUID()}`,
          role: 'assistant',
          model: 'claude',
          content,
          stop_reason: 'end_turn',
        },
        type: 'assistant',
      }),
    ]);
  }

  /** The next record of the chain. */
  record(fields: object) {
    const parentUuid = this.#last;
    this.#last = randomUUID();
    const timestamp = new Date((this.#clock += 1000)).toISOString();
    return {
      parentUuid,
      isSidechain: false,
      ...fields,
      uuid: this.#last,
      timestamp,
      cwd: this.cwd,
      sessionId: this.id,
      version: '2.1.358',
    };
  }

  append(records: object[]) {
    fs.mkdirSync(path.dirname(this.file), { recursive: true });
    fs.appendFileSync(this.file, toLines(records));
    return this;
  }
}
