import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';

export const toLines = (records: object[]) => records.map((record) => `${JSON.stringify(record)}\n`).join('');

/** A Claude Code session on disk that a test can go on writing, a finished turn at a time. */
export class ClaudeSession {
  readonly id: string;
  cwd: string;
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

  /** Goes on at another time, or in another folder. */
  resume({ at = Date.now(), cwd = this.cwd } = {}) {
    this.#clock = at;
    this.cwd = cwd;
    return this;
  }

  /** As `/branch` makes it. Its copied records name `cwd`. */
  fork(home: string, { at = Date.now(), cwd = this.cwd } = {}) {
    const fork = new ClaudeSession(home, { at, cwd });
    fork.#last = this.#last;
    const lines = fs.readFileSync(this.file, 'utf8').trim().split('\n');
    const marks = { cwd, sessionId: fork.id, forkedFrom: { sessionId: this.id } };
    return fork.append(lines.map((line) => ({ ...(JSON.parse(line) as object), ...marks })));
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
