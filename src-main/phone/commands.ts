import type { Command } from 'commander';

export function phoneCommands(_program: Command): void {}
