import type { ChatFilter } from '#shared/api/chats.ts';
import { SOURCE_NAMES } from '#shared/model.ts';
import { useOperation } from '../client/operations.ts';

export function useFilterTitle({ projectId, source, shelf }: ChatFilter): string {
  const projects = useOperation('chats.facets').data?.projects;
  const project = projectId === null ? 'No project' : projects?.find(({ id }) => id === projectId)?.name;
  const place = shelf ? { pinned: 'Pinned', archived: 'Archived' }[shelf] : project;
  return place ?? (source ? SOURCE_NAMES[source] : 'All chats');
}
