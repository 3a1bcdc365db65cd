import type { Command } from 'commander';

export function searchCommands(_program: Command): void {}
