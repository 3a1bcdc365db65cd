import { Command } from 'commander';
import { version } from '../../package.json' with { type: 'json' };
import { assistantCommands } from '../assistant/commands.ts';
import { backupCommands } from '../backup/commands.ts';
import { chatCommands } from '../chats/commands.ts';
import { erasureCommands } from '../erasure/commands.ts';
import { handoffCommands } from '../handoff/commands.ts';
import { hostCommands } from '../host/commands.ts';
import { importCommands } from '../import/commands.ts';
import { launcherCommands } from '../launcher/commands.ts';
import { noteCommands } from '../notes/commands.ts';
import { phoneCommands } from '../phone/commands.ts';
import { projectCommands } from '../projects/commands.ts';
import { recallCommands } from '../recall/commands.ts';
import { redactionCommands } from '../redaction/commands.ts';
import { searchCommands } from '../search/commands.ts';
import { secretCommands } from '../secrets/commands.ts';
import { securityCommands } from '../security/commands.ts';
import { syncCommands } from '../sync/commands.ts';

// Every command loads all of these, so they import nothing heavy until their action runs.
const COMMANDS = [
  launcherCommands,
  hostCommands,
  chatCommands,
  projectCommands,
  importCommands,
  noteCommands,
  searchCommands,
  erasureCommands,
  secretCommands,
  securityCommands,
  backupCommands,
  recallCommands,
  handoffCommands,
  syncCommands,
  phoneCommands,
  assistantCommands,
  redactionCommands,
];

export function createProgram(): Command {
  const program = new Command('afterword')
    .description('A private, searchable memory of your Claude Code and Codex sessions.')
    .version(version)
    .showHelpAfterError('Add --help to see the usage.')
    .exitOverride();
  for (const addCommands of COMMANDS) addCommands(program);
  return program;
}
