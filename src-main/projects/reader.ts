import type { projectOperations } from '#shared/api/projects.ts';
import type { Feature, Reader } from '../host/feature.ts';
import { listProjects } from './projects.ts';

export function projectReader({ db }: Reader): Feature<typeof projectOperations, 'reader'> {
  return { handlers: { 'projects.list': () => listProjects(db) } };
}
