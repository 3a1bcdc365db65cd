import type { ChatFilter, RecentWork } from '#shared/api/chats.ts';
import { dayOf, lastYear, startOfDay } from '#shared/days.ts';
import { placeName } from '#shared/paths.ts';
import type { ReadDb } from '../../platform/database/database.ts';
import { countGrouped } from './counts.ts';
import { filtered, IS_ACTIVE, ITS_MESSAGES } from './filters.ts';
import { asShown, conversationsAmong, summariesOf } from './folding.ts';
import { newestFirst } from './lists.ts';

const SHORTEST_DAY_MS = 23 * 3_600_000;
/** Every time zone's midnight falls on a quarter of an hour. */
const QUARTER_HOUR_MS = 900_000;
const RECENT = { lookBack: 200, groups: 6, chatsPerGroup: 3 };

function calendarSpan() {
  const today = dayOf(new Date());
  return { first: Number(lastYear(today)[0]), last: startOfDay(today, 1).getTime() - 1 };
}

/** The chats and messages of the calendar's days. A message that forks share counts once, as in `status`. */
export function yearTotals(db: ReadDb, filter: ChatFilter): { chats: number; messages: number } {
  const { from, values } = filtered(db, filter);
  const totals = db.get<{ keys: string; messages: number }>(
    `WITH active AS (SELECT key ${from} AND ${IS_ACTIVE})
     SELECT (SELECT json_group_array(key) FROM active) AS keys, count(DISTINCT message) AS messages
     FROM entries CROSS JOIN messages INDEXED BY message_roles ON messages.key = message
     WHERE chat IN active AND at BETWEEN :first AND :last`,
    { ...values, ...calendarSpan() },
  );
  return { chats: countGrouped(db, totals && [totals]), messages: totals?.messages ?? 0 };
}

/** How many chats the list would show for each day of the last year. */
export function activityByDay(db: ReadDb, filter: ChatFilter): Record<string, number> {
  const { from, values } = filtered(db, filter);
  const { first, last } = calendarSpan();
  const days: Record<string, number[]> = {};
  const chats = db.all<{ key: number; started: number; updated: number; between: string }>(
    `SELECT key, started_at AS started, updated_at AS updated, iif(updated_at - started_at < ${SHORTEST_DAY_MS}, '[]', (
       SELECT json_group_array(DISTINCT at - at % ${QUARTER_HOUR_MS}) ${ITS_MESSAGES} AND at BETWEEN started_at AND updated_at
     )) AS "between" ${from} AND updated_at >= :first`,
    { ...values, first },
  );
  for (const { key, started, updated, between } of chats) {
    const times = [started, updated, ...(JSON.parse(between) as number[])].filter(
      (at) => at >= first && at <= last,
    );
    for (const day of new Set(times.map((at) => dayOf(new Date(at))))) (days[day] ??= []).push(key);
  }
  return Object.fromEntries(
    Object.entries(days).map(([day, keys]) => [day, conversationsAmong(db, keys).length]),
  );
}

/** The newest chats, grouped by project, or by folder where they have none. */
export function recentWork(db: ReadDb, filter: ChatFilter): RecentWork[] {
  const rows = newestFirst(db, filter).rows.slice(0, RECENT.lookBack);
  const groups = new Map<string | null, RecentWork>();
  for (const [index, chat] of summariesOf(db, rows).entries()) {
    const { projectId } = chat;
    const folder = projectId ? null : chat.folder;
    const group = groups.get(projectId ?? folder) ?? {
      projectId,
      folder,
      name: placeName(chat) ?? 'No project',
      chats: [],
    };
    groups.set(projectId ?? folder, group);
    if (group.chats.length < RECENT.chatsPerGroup) group.chats.push(asShown(db, rows[index] as number, chat));
  }
  return [...groups.values()].slice(0, RECENT.groups);
}
