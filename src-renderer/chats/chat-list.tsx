import type { ChatFilter } from '#shared/api/chats.ts';
import { useOperation } from '../client/operations.ts';
import { openChat } from '../frame/navigation.ts';
import { Page } from '../ui/layout.tsx';

export function ChatList({ filter }: { filter: ChatFilter }) {
  const page = useOperation('chats.page', { filter });
  return (
    <Page title="Chats">
      {page.data?.chats.map(({ id, title }) => (
        <button key={id} onClick={() => openChat({ chat: id })}>
          {title}
        </button>
      ))}
    </Page>
  );
}
