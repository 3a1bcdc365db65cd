import { MessageSquareOff } from 'lucide-react';
import { codeOf } from '#shared/errors.ts';
import { useOperation } from '../client/operations.ts';
import { closeChat } from '../frame/navigation.ts';
import type { Reading } from '../frame/navigation.ts';
import { Button } from '../ui/button.tsx';
import { EmptyState, Loaded } from '../ui/states.tsx';
import { ChatView } from './chat-view.tsx';

export function Reader({ reading }: { reading: Reading }) {
  const opened = useOperation(
    'chats.open',
    { chat: reading.chat, message: reading.message },
    { keepPrevious: true },
  );
  if (codeOf(opened.error) === 'not-found') {
    return (
      <EmptyState
        icon={MessageSquareOff}
        title="This chat is not here"
        action={<Button onPress={() => closeChat()}>Close</Button>}
      >
        It was deleted, or has not reached this computer yet.
      </EmptyState>
    );
  }
  return (
    <Loaded query={opened}>
      {(data) => <ChatView {...data} reading={opened.isPlaceholderData ? undefined : reading} />}
    </Loaded>
  );
}
