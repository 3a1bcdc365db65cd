import { Laptop } from 'lucide-react';
import type { ChatSummary } from '#shared/model.ts';
import { useOperation } from '../client/operations.ts';

/** The computer that a chat came from. It says nothing until there is more than one. */
export function ChatOrigin({ chat }: { chat: ChatSummary }) {
  const { data: devices = [] } = useOperation('sync.devices');
  const origin = devices.find(({ id }) => id === chat.deviceId);
  if (!origin || devices.every(({ isThis }) => isThis)) return null;
  return (
    <span title={`Imported on ${origin.name}`}>
      <Laptop />
      {origin.name}
    </span>
  );
}
