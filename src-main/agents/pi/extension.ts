import type { CommandLine } from '#shared/shell.ts';

/** pi sets no limit of its own. */
const MOST_WAIT_MS = 2_000;

/** pi has no hooks, so this module of its own runs ours. It never throws, and a prompt never waits past the limit. */
export function extensionFor([command, ...args]: CommandLine): string {
  return `// Recalls earlier chats before each prompt. \`afterword disconnect pi\` removes it.
import { execFile } from 'node:child_process';

function ask(event, context, prompt) {
  return new Promise((resolve) => {
    const input = JSON.stringify({
      hook_event_name: event,
      session_id: context.sessionManager.getSessionId(),
      transcript_path: context.sessionManager.getSessionFile(),
      cwd: context.cwd,
      prompt,
    });
    const options = { timeout: ${MOST_WAIT_MS}, windowsHide: true };
    const hook = execFile(${JSON.stringify(command)}, ${JSON.stringify(args)}, options, (_, output) => resolve(output));
    setTimeout(resolve, options.timeout).unref();
    hook.stdin.on('error', () => {}).end(input);
  })
    .then((output) => JSON.parse(output).hookSpecificOutput.additionalContext)
    .catch(() => '');
}

async function recall({ prompt }, context) {
  const isNew = !context.sessionManager.getEntries().some(({ message }) => message?.role === 'assistant');
  const answers = await Promise.all([
    isNew && ask('SessionStart', context),
    prompt && ask('UserPromptSubmit', context, prompt),
  ]);
  const content = answers.filter(Boolean).join('\\n\\n');
  return content ? { message: { customType: 'afterword', content, display: false } } : undefined;
}

export default (pi) => {
  pi.on('before_agent_start', (event, context) => recall(event, context).catch(() => {}));
  pi.on('agent_settled', (_, context) => void ask('Stop', context));
};
`;
}
