import './ui/tokens.css';
import './ui/base.css';
import { QueryClientProvider } from '@tanstack/react-query';
import { createRoot } from 'react-dom/client';
import { FIRST_RANGE } from './chats/chat-rows.tsx';
import { followChanges } from './client/changes.ts';
import { prefetch, queryClient } from './client/operations.ts';
import { App } from './frame/app.tsx';

void followChanges();

// The host works on these while the frame is drawn.
prefetch('host.state', {});
prefetch('chats.page', { filter: {}, ...FIRST_RANGE });
prefetch('chats.facets', {});

createRoot(document.getElementById('root') as HTMLElement).render(
  <QueryClientProvider client={queryClient}>
    <App />
  </QueryClientProvider>,
);
