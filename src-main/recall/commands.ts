import type { Command } from 'commander';

export function recallCommands(_program: Command): void {}
