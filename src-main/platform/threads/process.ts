import path from 'node:path';

/** Runs one of the process entries of `scripts/build-main.ts` on a request, and gives what it prints. */
export async function askProcess(
  entry: string,
  request: object,
  { env = {}, timeout = 0 }: { env?: NodeJS.ProcessEnv; timeout?: number } = {},
): Promise<string> {
  const { execFile } = await import('node:child_process');
  return new Promise((resolve, reject) => {
    const child = execFile(
      process.execPath,
      [path.join(import.meta.dirname, `${entry}.cjs`)],
      { env: { ...env, ...process.env, ELECTRON_RUN_AS_NODE: '1' }, timeout, windowsHide: true },
      // Its own error would quote what it printed.
      (error, answer) =>
        error ? reject(new Error(`Afterword's ${entry} process failed.`)) : resolve(answer),
    );
    child.stdin?.on('error', () => {}).end(JSON.stringify(request));
  });
}
