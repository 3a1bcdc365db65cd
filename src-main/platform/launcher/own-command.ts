import fs from 'node:fs';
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

/** Changes when this build is updated or removed. A packaged script has no time of its own, but its app has. */
export function buildStamp(): string {
  const { file, script } = ownCommand();
  return [file, script].map((each) => (fs.existsSync(each) ? fs.statSync(each).mtimeMs : 0)).join();
}

/** The app's program, if this build came in a package. On Windows its command runs on Node, from unpacked files. */
export function installedApp(): string | undefined {
  if (process.versions.electron) return process.execPath;
  const build = path.resolve(import.meta.dirname, '../..');
  return build.endsWith('app.asar.unpacked') ? path.resolve(build, '../../Afterword.exe') : undefined;
}
