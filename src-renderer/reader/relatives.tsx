import { GitFork, Layers } from 'lucide-react';
import type { ChatLink, Relatives } from '#shared/api/chats.ts';
import { sourceName } from '#shared/model.ts';
import type { ChatSummary } from '#shared/model.ts';
import { count } from '#shared/text.ts';
import { openChat } from '../frame/navigation.ts';
import { Banner } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import type { Action } from '../ui/overlays.ts';
import { formatDateTime } from '../ui/time.tsx';
import { MenuFact } from './menu-fact.tsx';

interface RelativesProps {
  chat: ChatSummary;
  relatives: Relatives;
}

/** Among a chat's facts: its other sessions, its parent and its forks. Each can be opened from here. */
export function RelativeFacts({ chat, relatives: { sessions, parent, forks } }: RelativesProps) {
  const leadingTo = ({ id, title, source, updatedAt }: ChatLink): Action => ({
    label: `${formatDateTime(Date.parse(updatedAt))} · ${sourceName(source)} · ${title}`,
    run: () => openChat({ chat: id }),
  });
  return (
    <>
      {sessions.length > 1 && (
        <MenuFact
          icon={Layers}
          name={count(sessions.length, 'session')}
          items={sessions.map((session) => ({ ...leadingTo(session), checked: session.id === chat.id }))}
        />
      )}
      {parent && (
        <button onClick={() => openChat({ chat: parent.id })}>
          <GitFork />
          <span className="truncate">
            {chat.source === 'assistant' ? 'About' : 'Fork of'} “{parent.title}”
          </span>
        </button>
      )}
      {forks.length > 0 && (
        <MenuFact icon={GitFork} name={count(forks.length, 'fork')} items={forks.map(leadingTo)} />
      )}
    </>
  );
}

/** Links, blame and the digest can lead to an earlier session, which lacks the later turns. */
export function WentOnBanner({ chat, relatives }: RelativesProps) {
  const [latest = chat] = relatives.sessions;
  if (latest.id === chat.id) return null;
  return (
    <Banner
      flush
      tone="warning"
      actions={
        <Button size="small" onPress={() => openChat({ chat: latest.id })}>
          Open the latest
        </Button>
      }
    >
      This is an earlier session. The chat went on in {sourceName(latest.source)}, and continuing from here
      leaves those turns out.
    </Banner>
  );
}
