import fs from 'node:fs/promises';
import path from 'node:path';
import type { MemorySource } from '../memory-source.ts';
import { folderFinder } from './memory-folders.ts';

const NOTE = /^projects\/([^/]+)\/memory\/((?:[^./][^/]*\/)*[^./][^/]*\.md)$/i;

export const claudeMemory: MemorySource = {
  folders: /^projects\/[^/]+\/memory(?:\/[^./][^/]*){0,3}(?<!\.md)$/i,
  async stores(root) {
    const keys = await fs.readdir(path.join(root, 'projects')).catch(() => []);
    return keys.map((key) => `projects/${key}/memory`);
  },
  identify(address) {
    const [, scope, name] = NOTE.exec(address) ?? [];
    return scope && name ? { name, address, scope } : undefined;
  },
  folderFinder,
};
