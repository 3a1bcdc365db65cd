import type { ChatFilter } from '#shared/api/chats.ts';
import { sourceName } from '#shared/model.ts';
import { folderName } from '#shared/paths.ts';
import { useOperation } from '../client/operations.ts';

export function useFilterTitle({ projectId, source, folder, shelf }: ChatFilter): string {
  const projects = useOperation('chats.facets').data?.projects;
  const project = projectId === null ? 'No project' : projects?.find(({ id }) => id === projectId)?.name;
  const place = shelf
    ? { pinned: 'Pinned', archived: 'Archived' }[shelf]
    : folder
      ? folderName(folder)
      : project;
  return place ?? (source ? sourceName(source) : 'All chats');
}
