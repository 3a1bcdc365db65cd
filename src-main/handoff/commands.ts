import type { Command } from 'commander';

export function handoffCommands(_program: Command): void {}
