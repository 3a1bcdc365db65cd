import type { ClaudeSession } from '#testing/sessions.ts';

const REFUSED = "The user doesn't want to proceed with this tool use. The tool use was rejected.";

/** Writes a session record by record, as the versions before `origin` did. */
export class ClaudeScript {
  readonly session: ClaudeSession;
  /** Of the last record of the chain. */
  tip = '';
  #calls = 0;

  constructor(session: ClaudeSession) {
    this.session = session;
  }

  add(fields: object) {
    const record = this.session.record(fields);
    this.tip = record.uuid;
    this.session.append([record]);
    return this;
  }

  user(content: unknown, more = {}) {
    return this.add({ type: 'user', message: { role: 'user', content }, ...more });
  }

  reply(text: string, stop = 'end_turn') {
    return this.#assistant({ type: 'text', text }, stop);
  }

  turn(prompt: string, reply: string, more = {}) {
    return this.user(prompt, more).reply(reply);
  }

  call(name: string, input = {}) {
    return this.#assistant({ type: 'tool_use', id: `call_${++this.#calls}`, name, input }, 'tool_use');
  }

  result({ beside = [] as object[], content = 'ok', ...more } = {}) {
    return this.user([{ tool_use_id: `call_${this.#calls}`, type: 'tool_result', content }, ...beside], more);
  }

  run(command = 'ls', output = 'ok') {
    return this.call('Bash', { command }).result({ content: output });
  }

  fail(command: string, output: string) {
    return this.call('Bash', { command }).error(`Exit code 1\n${output}`);
  }

  error(content: string) {
    return this.user([{ type: 'tool_result', content, is_error: true, tool_use_id: `call_${this.#calls}` }]);
  }

  edit(file: string, before: string, after: string) {
    const input = { file_path: `${this.session.cwd}/${file}`, old_string: before, new_string: after };
    return this.call('Edit', input).result();
  }

  refuse(wording: string, more = {}) {
    const content = `${REFUSED} ${wording}`;
    return this.user(
      [{ type: 'tool_result', content, is_error: true, tool_use_id: `call_${this.#calls}` }],
      more,
    );
  }

  progress(more = {}) {
    return this.add({ type: 'progress', data: { message: { uuid: 'of a subagent' } }, ...more });
  }

  queue(operation: string, content?: string) {
    this.session.append([{ type: 'queue-operation', operation, content }]);
    return this;
  }

  /** The agent's own row about a background task. */
  queueTask() {
    return this.queue('enqueue', '{"task_id":"b1","task_type":"local_bash"}');
  }

  #assistant(block: object, stop: string) {
    return this.add({
      message: { role: 'assistant', content: [block], stop_reason: stop },
      type: 'assistant',
    });
  }
}
