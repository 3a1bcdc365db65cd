import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { Launch } from '#shared/api/handoff.ts';
import { quote } from '#shared/shell.ts';
import type { CommandLine } from '#shared/shell.ts';
import { systemProgram } from '../../platform/launcher/windows.ts';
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
    const powerShell = systemProgram('WindowsPowerShell/v1.0/powershell.exe');
    return [
      [systemProgram('cmd.exe'), '/d', '/c', 'start', powerShell, '-NoExit', '-EncodedCommand', script],
    ];
  }
  const shell = loginShell(system);
  const dialect = shellOf({ ...system, env: { SHELL: shell } });
  const line = commandLine(launch, dialect);
  // A shell stays, so that the window does not close on the agent's last words.
  const run = inLoginShell(`${line}; exec ${quote(shell, dialect)}`, system);
  if (system.platform === 'darwin') return [['/usr/bin/open', '-a', 'Terminal', commandFile(run)]];
  const chosen = system.env.TERMINAL;
  const preferred = LINUX_TERMINALS.find(([name]) => name === chosen) ?? (chosen && [chosen, '-e']);
  return [...(preferred ? [preferred as CommandLine] : []), ...LINUX_TERMINALS].map((start) => [
    ...start,
    ...run,
  ]);
}

/** Terminal opens such a file for anyone, while scripting it needs an entitlement. The file removes itself. */
function commandFile(command: CommandLine): string {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'afterword-'));
  const file = path.join(folder, 'Afterword.command');
  const line = command.map((word) => quote(word)).join(' ');
  fs.writeFileSync(file, `#!/bin/sh\nrm -r ${quote(folder)}\nexec ${line}\n`, { mode: 0o700 });
  return file;
}

/** A desktop app lacks the PATH that the user's start-up files build, so their shell reads those first. */
export function inLoginShell(line: string, system: System): CommandLine {
  return [loginShell(system), '-l', '-i', '-c', line];
}

function loginShell({ env: { SHELL = '' } }: System): string {
  return /\/(?:ba|z|k|da|fi)?sh$/.test(SHELL) ? SHELL : '/bin/sh';
}
