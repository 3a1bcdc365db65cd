import { Waypoints } from 'lucide-react';
import { clip } from '#shared/text.ts';
import { useOperation } from '../client/operations.ts';
import { openChat } from '../frame/navigation.ts';
import { IconButton } from '../ui/button.tsx';
import { openMenu } from '../ui/overlays.ts';

/** There only while search by meaning is on, and has found some. */
export function RelatedChats({ chat }: { chat: string }) {
  const { data: related = [] } = useOperation('search.related', { chat });
  if (related.length === 0) return null;
  const choices = related.map(({ id, title }) => ({
    label: clip(title, 70),
    run: () => openChat({ chat: id }),
  }));
  return (
    <IconButton
      icon={Waypoints}
      label="Related chats"
      aria-haspopup="menu"
      onPress={({ target }) => openMenu({ label: 'Related chats', anchor: target, groups: [choices] })}
    />
  );
}
