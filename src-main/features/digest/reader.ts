import type { digestOperations } from '#shared/api/digest.ts';
import { findNamed } from '#shared/text.ts';
import { visibleIn } from '../assistant/scope.ts';
import type { Feature, Reader } from '../contract/feature.ts';
import { digestOf } from './digest.ts';

export function digestReader({ db }: Reader): Feature<typeof digestOperations, 'reader'> {
  return {
    handlers: {
      'digest.get': (request) => digestOf(db, request),
      'digest.forModel'(request) {
        // As with a question, a private project is shown only when it is the one that is asked about.
        const projects = db.all<{ id: string; name: string }>(
          'SELECT id, name FROM projects WHERE NOT removed',
        );
        const projectId = findNamed(projects, request.project ?? '')?.id;
        const digest = digestOf(
          db,
          request,
          visibleIn(db, projectId ? { kind: 'project', projectId } : { kind: 'everything' }),
        );
        // A title may repeat a prompt that is withheld.
        for (const chat of digest.projects.flatMap(({ chats }) => chats)) chat.title = 'Chat';
        return digest;
      },
    },
  };
}
