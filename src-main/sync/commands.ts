import type { Command } from 'commander';

export function syncCommands(_program: Command): void {}
