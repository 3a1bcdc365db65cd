import type { Command } from 'commander';

export function assistantCommands(_program: Command): void {}
