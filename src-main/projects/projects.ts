import { createHash, randomBytes } from 'node:crypto';
import type { WriteDb } from '../workspace/database.ts';
import { nextRevision } from '../workspace/revisions.ts';

const fold = (name: string) => name.normalize('NFKC').toLowerCase();

/** The id of the project with this name, in any letter case. Creates the project if need be. */
export function ensureProject(db: WriteDb, name: string): string {
  const projects = db.all<{ id: string; name: string; removed: number }>(
    'SELECT id, name, removed FROM projects',
  );
  const existing = projects.find((project) => !project.removed && fold(project.name) === fold(name));
  if (existing) return existing.id;

  // Two computers that each create "Halyard" mean one project.
  const fromName = createHash('sha256').update(fold(name)).digest('hex').slice(0, 16);
  const id = projects.some((project) => project.id === fromName) ? randomBytes(8).toString('hex') : fromName;
  db.run('INSERT INTO projects (id, name, revision) VALUES (?, ?, ?)', id, name, nextRevision(db));
  return id;
}
