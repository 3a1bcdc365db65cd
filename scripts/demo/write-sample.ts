import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { SAMPLE_MEMORY, SAMPLE_SESSIONS } from './sample.ts';
import type { Move, SampleSession } from './sample.ts';

interface Recording extends SampleSession {
  id: string;
  cwd: string;
  tick(): string;
}

export const sampleFolder = (name: string) => `/home/dev/work/${name}`;

const claudeProject = (root: string, cwd: string) =>
  path.join(root, 'claude/projects', cwd.replaceAll('/', '-'));

/** Writes the sample as the agents would have, and returns the variables that point Afterword at it. */
export function writeSample(root: string): Record<string, string> {
  for (const session of SAMPLE_SESSIONS) {
    let clock = Date.now() - session.hoursAgo * 3_600_000;
    const recording = {
      ...session,
      id: randomUUID(),
      cwd: sampleFolder(session.folder),
      tick: () => new Date((clock += 20_000)).toISOString(),
    };
    const { id, cwd, title } = recording;
    if (session.agent === 'claude-code') {
      append(path.join(claudeProject(root, cwd), `${id}.jsonl`), claudeLines(recording), clock);
    } else {
      const started = recording.tick().slice(0, 19).replaceAll(':', '-');
      const day = started.slice(0, 10).split('-');
      append(
        path.join(root, 'codex/sessions', ...day, `rollout-${started}-${id}.jsonl`),
        codexLines(recording),
        clock,
      );
      append(path.join(root, 'codex/session_index.jsonl'), [{ id, thread_name: title }], clock);
    }
  }
  const memory = path.join(claudeProject(root, sampleFolder(SAMPLE_MEMORY.folder)), 'memory');
  fs.mkdirSync(memory);
  fs.writeFileSync(path.join(memory, `${SAMPLE_MEMORY.name}.md`), SAMPLE_MEMORY.text);
  return { CLAUDE_CONFIG_DIR: path.join(root, 'claude'), CODEX_HOME: path.join(root, 'codex') };
}

function append(file: string, records: object[], modified: number): void {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.appendFileSync(file, records.map((record) => `${JSON.stringify(record)}\n`).join(''));
  fs.utimesSync(file, modified / 1000, modified / 1000);
}

function claudeLines({ id, cwd, title, turns, tick }: Recording): object[] {
  let last: string | null = null;
  const record = (type: string, message: object) => {
    const parentUuid = last;
    last = randomUUID();
    return {
      parentUuid,
      isSidechain: false,
      type,
      message,
      uuid: last,
      timestamp: tick(),
      cwd,
      sessionId: id,
      gitBranch: 'main',
    };
  };
  const block = (move: Move) => {
    if (typeof move === 'string') return { type: 'text', text: move };
    const [name, input] =
      'run' in move ? ['Bash', { command: move.run }] : ['Edit', { file_path: `${cwd}/${move.edit}` }];
    return { type: 'tool_use', id: randomUUID(), name, input };
  };
  const conversation = turns.flatMap(([prompt, ...moves]) => [
    record('user', { role: 'user', content: prompt }),
    ...moves.map((move, index) =>
      record('assistant', {
        role: 'assistant',
        model: 'claude-sonnet-4-5',
        content: [block(move)],
        stop_reason: index === moves.length - 1 ? 'end_turn' : 'tool_use',
      }),
    ),
  ]);
  return [...conversation, { type: 'ai-title', aiTitle: title, sessionId: id }];
}

function codexLines({ id, cwd, turns, tick }: Recording): object[] {
  const record = (type: string, payload: object) => ({ timestamp: tick(), type, payload });
  const moveRecord = (move: Move) => {
    if (typeof move === 'string') return record('event_msg', { type: 'agent_message', message: move });
    const call =
      'run' in move
        ? { type: 'function_call', name: 'exec_command', arguments: JSON.stringify({ cmd: move.run }) }
        : {
            type: 'custom_tool_call',
            name: 'apply_patch',
            input: `*** Begin Patch\n*** Update File: ${move.edit}\n*** End Patch`,
          };
    return record('response_item', { ...call, call_id: randomUUID() });
  };
  return [
    record('session_meta', {
      id,
      timestamp: tick(),
      cwd,
      originator: 'codex_cli_rs',
      cli_version: '0.130.0',
      source: 'cli',
      git: { branch: 'main' },
    }),
    ...turns.flatMap(([prompt, ...moves]) => {
      const turn_id = randomUUID();
      return [
        record('event_msg', { type: 'task_started', turn_id }),
        record('turn_context', { turn_id, cwd, model: 'gpt-5-codex' }),
        record('event_msg', { type: 'user_message', message: prompt }),
        ...moves.map(moveRecord),
        record('event_msg', { type: 'task_complete', turn_id }),
      ];
    }),
  ];
}
