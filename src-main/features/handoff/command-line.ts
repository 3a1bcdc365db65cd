import type { Launch } from '#shared/api/handoff.ts';
import { quote } from '#shared/shell.ts';
import type { Shell } from '#shared/shell.ts';
import type { Machine } from '../../platform/workspace/paths.ts';

type UserShell = Exclude<Shell, 'cmd'>;

export function shellOf({ platform, env }: Pick<Machine, 'platform' | 'env'>): UserShell {
  const name = /([^\\/]+?)(?:\.exe)?$/i.exec(env.SHELL ?? '')?.[1];
  if (name === 'fish') return 'fish';
  return name === 'pwsh' || (!name && platform === 'win32') ? 'powershell' : 'posix';
}

/** One line that enters the folder and, only if that works, starts the agent. */
export function commandLine({ folder, program, args, root }: Launch, shell: UserShell): string {
  const word = (text: string) => quote(text, shell);
  const run = [program, ...args].map(word).join(' ');
  const setting = root.value === null && !root.preset ? '' : settingOf(root, shell);
  if (shell !== 'powershell') return `cd ${word(folder)} && ${setting}${run}`;
  return `Set-Location -LiteralPath ${word(folder)}; if ($?) { ${setting}${run} }`;
}

function settingOf({ variable, value }: Launch['root'], shell: UserShell): string {
  if (shell !== 'powershell')
    return value === null ? `env -u ${variable} ` : `${variable}=${quote(value, shell)} `;
  if (value === null) return `$env:${variable} = $null; `;
  // In an assignment a bare word would be run, so the value is always in quotes.
  return `$env:${variable} = '${quote(value, shell).replace(/^'|'$/g, '')}'; `;
}

/** The user's environment, without what only Afterword's own processes need, and with the agent's folder. */
export function environmentFor({ root }: Launch, env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return { ...env, ELECTRON_RUN_AS_NODE: undefined, [root.variable]: root.value ?? undefined };
}
