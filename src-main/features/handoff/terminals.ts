import type { Launch } from '#shared/api/handoff.ts';
import { quote } from '#shared/shell.ts';
import type { CommandLine } from '#shared/shell.ts';
import type { Machine } from '../../platform/workspace/paths.ts';
import { commandLine, shellOf } from './command-line.ts';

type System = Pick<Machine, 'platform' | 'env'>;

/** Each with the arguments after which it takes a command. The desktop's own choice comes first. */
const LINUX_TERMINALS: CommandLine[] = [
  ['xdg-terminal-exec'],
  ['x-terminal-emulator', '-e'],
  ['ptyxis', '--'],
  ['gnome-terminal', '--'],
  ['konsole', '-e'],
  ['xfce4-terminal', '-x'],
  ['ghostty', '-e'],
  ['kitty'],
  ['alacritty', '-e'],
  ['wezterm', 'start', '--'],
  ['foot'],
  ['xterm', '-e'],
];

/** The commands that would open a terminal on the agent, to be tried in order. */
export function terminalCommands(launch: Launch, system: System): CommandLine[] {
  if (system.platform === 'win32') {
    // Encoded, so that nothing in it means anything to cmd.
    const script = Buffer.from(commandLine(launch, 'powershell'), 'utf16le').toString('base64');
    return [['cmd.exe', '/d', '/c', 'start', 'powershell.exe', '-NoExit', '-EncodedCommand', script]];
  }
  const shell = loginShell(system);
  const dialect = shellOf({ ...system, env: { SHELL: shell } });
  const line = commandLine(launch, dialect);
  if (system.platform === 'darwin') {
    const script = [
      'on run {theLine}',
      'tell application "Terminal"',
      'do script theLine',
      'activate',
      'end tell',
      'end run',
    ];
    return [['osascript', ...script.flatMap((statement) => ['-e', statement]), line]];
  }
  // A shell stays, so that the window does not close on the agent's last words.
  const run = inLoginShell(`${line}; exec ${quote(shell, dialect)}`, system);
  const chosen = system.env.TERMINAL;
  const preferred = LINUX_TERMINALS.find(([name]) => name === chosen) ?? (chosen && [chosen, '-e']);
  return [...(preferred ? [preferred as CommandLine] : []), ...LINUX_TERMINALS].map((start) => [
    ...start,
    ...run,
  ]);
}

/** A desktop app lacks the PATH that the user's start-up files build, so their shell reads those first. */
export function inLoginShell(line: string, system: System): CommandLine {
  return [loginShell(system), '-l', '-i', '-c', line];
}

function loginShell({ env: { SHELL = '' } }: System): string {
  return /\/(?:ba|z|k|da|fi)?sh$/.test(SHELL) ? SHELL : '/bin/sh';
}
