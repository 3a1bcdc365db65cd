import { useOperation } from '../client/operations.ts';
import type { Reading } from '../frame/navigation.ts';
import { Page } from '../ui/layout.tsx';
import { Markdown } from '../ui/markdown.tsx';

export function Reader({ reading }: { reading: Reading }) {
  const chat = useOperation('chats.get', { chat: reading.chat }).data;
  return (
    <Page title={chat?.title}>
      {chat?.messages.map(({ id, text }) => (
        <Markdown key={id} text={text} />
      ))}
    </Page>
  );
}
