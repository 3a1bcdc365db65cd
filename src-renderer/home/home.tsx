import type { ChatFilter } from '#shared/api/chats.ts';
import { Page } from '../ui/layout.tsx';

export function Home(_: { filter: ChatFilter }) {
  return <Page title="Home">{null}</Page>;
}
