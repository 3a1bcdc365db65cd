import { CircleDashed, Folder } from 'lucide-react';
import { useCallback } from 'react';
import type { ChatFilter, RecentWork } from '#shared/api/chats.ts';
import { useFilterTitle } from '../chats/filter-title.ts';
import { LiveDot } from '../chats/live.tsx';
import { useOperation } from '../client/operations.ts';
import { navigate, openChat } from '../frame/navigation.ts';
import { Page } from '../ui/layout.tsx';
import { SourceIcon } from '../ui/marks.tsx';
import { Loaded } from '../ui/states.tsx';
import { RelativeTime } from '../ui/time.tsx';
import { Calendar } from './calendar.tsx';
import { Figures } from './figures.tsx';
import styles from './home.module.css';

/** Beside the list while no chat is open. */
export function Home({ filter }: { filter: ChatFilter }) {
  const { day, ...anyDay } = filter;
  const overview = useOperation('chats.overview', { filter: anyDay }, { keepPrevious: true });
  const title = useFilterTitle(filter);
  const isFiltered = Object.values(anyDay).some((value) => value !== undefined);
  const chooseDay = useCallback(
    (chosen: string) =>
      navigate(
        { name: 'chats', filter: { ...filter, day: chosen === filter.day ? undefined : chosen } },
        { replace: true },
      ),
    [filter],
  );
  return (
    <Page title={isFiltered ? `Overview: ${title}` : 'Overview'} fill>
      <Loaded query={overview}>
        {({ chats, messages, days, recent }) => (
          <div className={styles.home}>
            <section aria-label="Activity">
              <div className={styles.heading}>
                <h2>Activity</h2>
                <span>In the last year</span>
              </div>
              <Figures chats={chats} messages={messages} days={days} />
              <Calendar days={days} chosen={day} onChoose={chooseDay} />
            </section>
            {recent.length > 0 && (
              <section aria-label="Recent work">
                <div className={styles.heading}>
                  <h2>Recent work</h2>
                </div>
                <div className={styles.cards}>
                  {recent.map((work) => (
                    <WorkCard key={work.projectId ?? work.folder} {...work} />
                  ))}
                </div>
              </section>
            )}
          </div>
        )}
      </Loaded>
    </Page>
  );
}

function WorkCard({ name, projectId, folder, chats }: RecentWork) {
  return (
    <div className={styles.card}>
      <h3>
        {projectId ? <Folder /> : <CircleDashed />}
        {projectId ? (
          <button className="truncate" onClick={() => navigate({ name: 'chats', filter: { projectId } })}>
            {name}
          </button>
        ) : (
          <span className="truncate">{name}</span>
        )}
        {(projectId ?? folder) && (
          <small className="truncate" title={folder ?? undefined}>
            {folder ? `No project · ${folder}` : 'Project'}
          </small>
        )}
      </h3>
      {chats.map((chat) => (
        <button
          key={chat.id}
          className={styles.chat}
          title={chat.title}
          onClick={() => openChat({ chat: chat.id })}
        >
          <SourceIcon source={chat.source} />
          <span className="truncate">{chat.title}</span>
          <LiveDot chat={chat} />
          <RelativeTime at={chat.updatedAt} />
        </button>
      ))}
    </div>
  );
}
