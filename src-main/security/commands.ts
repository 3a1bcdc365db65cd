import type { Command } from 'commander';

export function securityCommands(_program: Command): void {}
