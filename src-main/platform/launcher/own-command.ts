import path from 'node:path';

export interface OwnCommand {
  file: string;
  script: string;
  env: Record<string, string>;
}

/** How to run this very build's `afterword` command. */
export function ownCommand(): OwnCommand {
  return {
    file: process.execPath,
    script: path.join(import.meta.dirname, 'cli.cjs'),
    env: process.versions.electron ? { ELECTRON_RUN_AS_NODE: '1' } : {},
  };
}
