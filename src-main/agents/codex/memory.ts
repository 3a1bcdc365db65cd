import type { MemorySource } from '../memory-source.ts';

// The rest is working files, digests of sessions that we hold whole, and copies of Claude Code's notes.
const NOTE = /^memories(?:_v2)?\/(MEMORY\.md|memory_summary\.md|skills\/[^/]+\/SKILL\.md)$/i;

export const codexMemory: MemorySource = {
  folders: /^memories(?:_v2)?(?:\/skills(?:\/[^/]+)?)?$/,
  stores: async () => ['memories', 'memories_v2'],
  identify(address) {
    const name = NOTE.exec(address)?.[1];
    return name === undefined ? undefined : { name, address, scope: null };
  },
};
