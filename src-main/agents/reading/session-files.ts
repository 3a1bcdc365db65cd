import fs from 'node:fs';
import path from 'node:path';
import type { ImportProblem } from '#shared/api/import.ts';
import { isGone, whyUnreadable } from '../../platform/files/errors.ts';
import type { Listing, Session } from '../sessions.ts';

export interface SessionFile {
  path: string;
  inode: number;
  size: number;
  modifiedAt: number;
}

export interface FileLayout {
  /** The addresses of the folders to look into. */
  folders: RegExp;
  /** The session that a file belongs to, if any. A session has several once it is copied, packed or continued. */
  sessionIdOf(address: string, file: string): string | undefined;
}

/** Lists the sessions of an agent that keeps each in files of its own. Links are followed, each folder once. */
export class SessionFiles {
  readonly #layout: FileLayout;
  readonly #roots: string[];
  readonly #sessions = new Map<string, Session>();
  readonly #idsByPath = new Map<string, string>();
  #problems: Map<string, ImportProblem> | undefined;

  constructor(layout: FileLayout, roots: string[]) {
    this.#layout = layout;
    this.#roots = roots;
  }

  list(changed?: string[]): Listing {
    const isWhole = !changed || !this.#problems;
    const problems = (!isWhole && this.#problems) || new Map<string, ImportProblem>();
    if (isWhole) for (const known of [this.#sessions, this.#idsByPath]) known.clear();
    const found = this.#find(isWhole ? this.#roots : changed, problems);
    // A file that names its session in a header has another id until that is written.
    const former = [...found.values()].flat().flatMap((file) => this.#idsByPath.get(file) ?? []);
    for (const [id, paths] of found) for (const file of paths) this.#idsByPath.set(file, id);
    for (const id of new Set([...former, ...found.keys()])) {
      const known = this.#sessions.get(id)?.paths.filter((file) => this.#idsByPath.get(file) === id) ?? [];
      const files = describeAll([...new Set([...known, ...(found.get(id) ?? [])])], problems);
      if (files.length > 0) this.#sessions.set(id, sessionOf(id, files));
      else this.#sessions.delete(id);
    }
    this.#problems = problems;
    return { sessions: [...this.#sessions.values()], problems: [...problems.values()] };
  }

  /** The paths at or under some places, by session. */
  #find(places: string[], problems: Map<string, ImportProblem>): Map<string, string[]> {
    const { folders, sessionIdOf } = this.#layout;
    const found = new Map<string, string[]>();
    const walked = new Set<string>();

    function visit(location: string, address: string, entry?: fs.Dirent): void {
      const id = entry?.isDirectory() ? undefined : sessionIdOf(address, location);
      if (id !== undefined) found.set(id, [...(found.get(id) ?? []), location]);
      else if (!entry?.isFile() && (address === '' || folders.test(address)))
        attempt(location, problems, () => walk(location, address));
    }

    function walk(folder: string, address: string): void {
      const real = fs.realpathSync.native(folder);
      if (walked.has(real)) return;
      walked.add(real);
      for (const entry of fs.readdirSync(folder, { withFileTypes: true }))
        visit(folder + path.sep + entry.name, address ? `${address}/${entry.name}` : entry.name, entry);
    }

    for (const place of places) {
      const addresses = this.#roots.flatMap((root) => addressIn(root, place) ?? []);
      for (const address of addresses) visit(place, address);
    }
    return found;
  }
}

function attempt<Result>(location: string, problems: Map<string, ImportProblem>, work: () => Result) {
  try {
    return work();
  } catch (error) {
    if (!isGone(error)) problems.set(location, unreadable(location, error));
    return undefined;
  }
}

/** Newest last, and once each however many links lead to them. */
function describeAll(paths: string[], problems: Map<string, ImportProblem>): SessionFile[] {
  return paths
    .flatMap((file) => attempt(file, problems, () => describeFile(file)) ?? [])
    .sort((a, b) => a.modifiedAt - b.modifiedAt || (a.path < b.path ? -1 : 1))
    .filter((file, index, all) => all.findIndex((other) => stampOf(other) === stampOf(file)) === index);
}

function sessionOf(id: string, files: SessionFile[]): Session {
  return {
    id,
    version: files.map((file) => `${file.path} ${stampOf(file)}`).join('\n'),
    paths: files.map((file) => file.path),
    modifiedAt: files.at(-1)?.modifiedAt ?? 0,
    size: files.reduce((sum, { size }) => sum + size, 0),
  };
}

export function stampOf({ inode, size, modifiedAt }: SessionFile): string {
  return `${inode} ${size} ${modifiedAt}`;
}

/** Undefined for what is not a plain file: reading a pipe would wait for ever. */
export function describeFile(file: string): SessionFile | undefined {
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile()) return undefined;
  return { path: file, inode: stats.ino, size: stats.size, modifiedAt: Math.floor(stats.mtimeMs) };
}

/** 0 for one that is gone, or that cannot be looked at: reading it will say why. */
export function sizeOf(file: string): number {
  return attempt(file, new Map(), () => describeFile(file))?.size ?? 0;
}

/** A path's address in a root. Undefined when it is outside. */
export function addressIn(root: string, location: string): string | undefined {
  const relative = path.relative(root, location);
  const isOutside = relative.split(path.sep)[0] === '..' || path.isAbsolute(relative);
  return isOutside ? undefined : relative.replaceAll(path.sep, '/');
}

export function unreadable(location: string, error: unknown): ImportProblem {
  return { path: location, kind: 'unreadable', cause: whyUnreadable(error) };
}
