import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { AGENT_IDS } from '#shared/model.ts';
import type { AgentId } from '#shared/model.ts';
import { recordings, rootIn } from '#testing/computer.ts';
import { testDatabase } from '#testing/database.ts';
import { scratchFolder } from '#testing/scratch.ts';
import { ClaudeSession, toLines } from '#testing/sessions.ts';
import { agents } from '../../../agents/registry.ts';
import { chatKey, wholeChat } from '../../../archive/chats/rows.ts';
import { chatIdOf } from '../../../text/messages/arrival.ts';
import type { ChatFacts } from '../../../text/messages/arrival.ts';
import { commitPieces } from '../commit.ts';
import { healthOf } from '../health.ts';
import type { OnDisk } from '../importer.ts';
import { createParser } from '../parser/parser.ts';
import { unpack } from '../protocol.ts';
import { choicesFor, configure, currentScopes } from '../settings.ts';
import { jobFor } from '../sources.ts';
import type { Thoroughness } from '../sources.ts';

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;

/** The readers and the store in one thread, on a real database and real files. Quick enough for property tests. */
export class Bench {
  readonly db = testDatabase();
  readonly #scratch = scratchFolder();
  readonly home = this.#scratch.path;
  readonly roots = Object.fromEntries(AGENT_IDS.map((id) => [id, rootIn(this.home, id)])) as Record<
    AgentId,
    string
  >;
  /** What the readers last said of each session. */
  readonly facts = new Map<string, ChatFacts>();
  readonly #agents: typeof agents;
  readonly #onDisk = new Map<AgentId, OnDisk>();
  #parser: ReturnType<typeof createParser>;

  constructor(standIns: Partial<typeof agents> = {}) {
    this.#agents = { ...agents, ...standIns };
    this.#parser = createParser(this.#agents);
    configure(this.db, { agents: AGENT_IDS, enabled: true });
  }

  /** Forgets all that is not in the database. */
  restart() {
    this.#parser = createParser(this.#agents);
    return this;
  }

  async import(thoroughness: Thoroughness = 'new') {
    const sessions = AGENT_IDS.flatMap((agent) => {
      const { changed, problems } = createParser(this.#agents).list({ agent, roots: [this.roots[agent]] });
      this.#onDisk.set(agent, { sessions: new Map(changed.map((each) => [each.id, each])), problems });
      return changed;
    });
    const jobsFor = (how: Thoroughness) =>
      sessions.flatMap(
        (session) =>
          jobFor(this.db, session, {
            ...choicesFor(this.db, session.agent),
            since: 0,
            roots: [this.roots[session.agent]],
            thoroughness: how,
          }) ?? [],
      );
    for (let jobs = jobsFor(thoroughness); jobs.length > 0; jobs = jobsFor('new')) {
      for (
        let pieces;
        (pieces = (await this.#parser.read({ jobs, rules: [] })).map(unpack)).length > 0;
        jobs = []
      ) {
        this.db.transaction(() => commitPieces(this.db, pieces, currentScopes(this.db)));
        for (const { session, chat } of pieces) this.facts.set(session.id, chat);
      }
    }
    return this;
  }

  health(agent: AgentId) {
    return healthOf(this.db, agent, this.#onDisk.get(agent));
  }

  chat(agent: AgentId, sessionId: string) {
    const key = chatKey(this.db, chatIdOf(agent, sessionId));
    return key === undefined ? undefined : wholeChat(this.db, key);
  }

  /** A chat's texts, those that are undone in brackets. */
  texts(agent: AgentId, sessionId: string) {
    return this.chat(agent, sessionId)?.messages.map(({ text, undone }) => (undone ? `(${text})` : text));
  }

  /** All that must not depend on the device, or on how the files were read. */
  snapshot() {
    return this.db.column<number>('SELECT key FROM chats ORDER BY id').map((key) => ({
      ...wholeChat(this.db, key),
      deviceId: '',
      positions: this.db.column('SELECT position FROM entries WHERE chat = ? ORDER BY position', key),
    }));
  }

  write(agent: AgentId, address: string, content: string | Buffer, { append = false, silentFor = 0 } = {}) {
    const file = path.join(this.roots[agent], address);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, content, { flag: append ? 'a' : 'w' });
    const time = new Date(Date.now() - silentFor);
    fs.utimesSync(file, time, time);
    return file;
  }

  /** Copies a recording in, with the files that it needs. */
  add(recording: Recording, change = (bytes: Buffer): Buffer | string => bytes) {
    for (const address of recording.files)
      this.write(recording.agent, address, change(recorded(recording.agent, address)), { silentFor: HOUR });
    return this;
  }

  claudeSession(options?: ConstructorParameters<typeof ClaudeSession>[1]) {
    return new ClaudeSession(this.home, options);
  }

  codexThread(header?: object) {
    return new CodexThread(this.home, header);
  }

  [Symbol.dispose]() {
    this.db[Symbol.dispose]();
    this.#scratch[Symbol.dispose]();
  }
}

/** A legacy rollout on disk that a test can go on writing. */
export class CodexThread {
  readonly id = randomUUID();
  readonly file: string;
  #clock = Date.now() - HOUR / 2;

  constructor(home: string, header = {}) {
    this.file = path.join(home, '.codex/sessions/2027/01/02', `rollout-2027-01-02T00-00-00-${this.id}.jsonl`);
    fs.mkdirSync(path.dirname(this.file), { recursive: true });
    this.append('session_meta', { id: this.id, cwd: '/home/dev/work/demo', source: 'cli', ...header });
  }

  turn(prompt: string, reply: string, turnId: string = randomUUID()) {
    return this.event('task_started', { turn_id: turnId })
      .event('user_message', { message: prompt })
      .event('agent_message', { message: reply })
      .event('task_complete');
  }

  event(type: string, fields = {}) {
    return this.append('event_msg', { type, ...fields });
  }

  append(type: string, payload: object) {
    fs.appendFileSync(this.file, toLines([{ timestamp: new Date((this.#clock += 1000)), type, payload }]));
    return this;
  }
}

export function recorded(agent: AgentId, address: string) {
  return fs.readFileSync(path.join(recordings, agent, address));
}

export interface Recording {
  agent: AgentId;
  scenario: string;
  sessionId: string;
  files: string[];
  [expected: string]: any; // oxlint-disable-line typescript/no-explicit-any
}

export const RECORDINGS: Recording[] = AGENT_IDS.flatMap((agent) =>
  JSON.parse(fs.readFileSync(path.join(recordings, `${agent}.expected.json`), 'utf8')).map(
    (expected: Recording) => ({ ...expected, agent, files: expected.files ?? [expected.file] }),
  ),
);

export function recording(scenario: string, agent?: AgentId) {
  return RECORDINGS.find((each) => each.scenario === scenario && each.agent === (agent ?? each.agent))!;
}
