import type { Command } from 'commander';

export function noteCommands(_program: Command): void {}
