import type { ReactNode } from 'react';
import type { ChatFilter } from '#shared/api/chats.ts';
import { NavItem } from '../ui/nav-item.tsx';
import { navigate, usePlace } from './navigation.ts';
import type { Screen } from './navigation.ts';

export const chatsIn = (filter: ChatFilter): Screen => ({ name: 'chats', filter });

export function Destination({
  to,
  ...item
}: {
  to: Screen;
  icon: ReactNode;
  label: string;
  count?: number | undefined;
}) {
  const isCurrent = usePlace(({ screen }) => isSamePlace(screen, to));
  return <NavItem {...item} isCurrent={isCurrent} onPress={() => navigate(to)} />;
}

function isSamePlace(a: Screen, b: Screen): boolean {
  if (a.name !== 'chats' || b.name !== 'chats') return a.name === b.name;
  return (['projectId', 'source', 'folder', 'shelf'] as const).every(
    (field) => a.filter[field] === b.filter[field],
  );
}
