import fs from 'node:fs';
import path from 'node:path';
import type { ImportProblem } from '#shared/api/import.ts';
import { isGone, whyUnreadable } from '../platform/files/errors.ts';
import type { Agent, AgentRoot, Session, SessionFile } from './agent.ts';

export interface Discovery {
  sessions: Session[];
  /** Folders and links that could not be read. */
  problems: ImportProblem[];
}

/** Every session under the roots, or under one address in them. Links are followed, each folder once. */
export function findSessions(agent: Agent, roots: string[], under = ''): Discovery {
  const sessions = new Map<string, Session>();
  const problems: ImportProblem[] = [];
  const visited = new Set<string>();

  function walk(folder: string, address: string): void {
    const real = fs.realpathSync.native(folder);
    if (visited.has(real)) return;
    visited.add(real);
    for (const entry of fs.readdirSync(folder, { withFileTypes: true })) {
      const inner = folder + path.sep + entry.name;
      attempt(inner, () => visit(entry, inner, address ? `${address}/${entry.name}` : entry.name));
    }
  }

  function visit(entry: fs.Dirent, location: string, address: string): void {
    const id = entry.isDirectory() ? undefined : agent.sessionIdOf(address);
    if (id === undefined) {
      if (!entry.isFile() && agent.sessionFolders.test(address)) walk(location, address);
      return;
    }
    const file = describeFile(location);
    if (!file) return;
    const session = sessions.get(id);
    if (session) session.files = distinctFiles([...session.files, file]);
    else sessions.set(id, { agent: agent.id, id, files: [file] });
  }

  function attempt(location: string, work: () => void): void {
    try {
      work();
    } catch (error) {
      if (!isGone(error)) problems.push(unreadable(location, error));
    }
  }

  for (const folder of roots.map((root) => path.join(root, under)))
    attempt(folder, () => walk(folder, under));
  return { sessions: [...sessions.values()], problems };
}

/** Undefined for what is not a plain file: reading a pipe would wait for ever. */
export function describeFile(file: string): SessionFile | undefined {
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile()) return undefined;
  return { path: file, inode: stats.ino, size: stats.size, modifiedAt: Math.floor(stats.mtimeMs) };
}

/** In a fixed order, and once each however many links lead to them. */
export function distinctFiles(files: SessionFile[]): SessionFile[] {
  const isSame = (a: SessionFile, b: SessionFile) =>
    a.inode === b.inode && a.size === b.size && a.modifiedAt === b.modifiedAt;
  return files
    .toSorted((a, b) => (a.path < b.path ? -1 : 1))
    .filter((file, index, all) => all.findIndex((other) => isSame(file, other)) === index);
}

/** A path's address in a root. Undefined when it is outside. */
export function addressIn({ folder }: AgentRoot, location: string): string | undefined {
  const relative = path.relative(folder, location);
  const isOutside = relative.split(path.sep)[0] === '..' || path.isAbsolute(relative);
  return isOutside ? undefined : relative.replaceAll(path.sep, '/');
}

export function lastModified({ files }: Pick<Session, 'files'>): number {
  return files.reduce((latest, { modifiedAt }) => Math.max(latest, modifiedAt), 0);
}

export function totalSize(files: SessionFile[]): number {
  return files.reduce((sum, { size }) => sum + size, 0);
}

export function unreadable(location: string, error: unknown): ImportProblem {
  return { path: location, kind: 'unreadable', cause: whyUnreadable(error) };
}
