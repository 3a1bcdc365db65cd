import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

/** Where downloaded runtimes and test servers are kept between runs. */
export const cacheFolder = path.join(
  process.env.XDG_CACHE_HOME || path.join(os.homedir(), '.cache'),
  'afterword',
);

/** A folder of the cache. It is filled aside and then renamed, so that those who ask at once never see half of it. */
export async function cached(name: string, fill: (folder: string) => Promise<unknown>): Promise<string> {
  const folder = path.join(cacheFolder, name);
  if (fs.existsSync(folder)) return folder;
  fs.mkdirSync(cacheFolder, { recursive: true });
  using staged = fs.mkdtempDisposableSync(`${folder}-unfinished-`);
  await fill(staged.path);
  try {
    fs.renameSync(staged.path, folder);
  } catch (error) {
    if (!fs.existsSync(folder)) throw error;
  }
  return folder;
}
