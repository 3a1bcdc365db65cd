import type { Made } from '#shared/api/chats.ts';
import type { Commit, PullRequest } from '#shared/model.ts';
import type { ReadDb } from '../../platform/database/database.ts';

interface Row {
  messageId: string;
  kind: string;
  detail: string;
  commits: string | null;
  pullRequests: string | null;
}

/** What a chat made, each once and in order. `condition` chooses among its entries and their messages. */
export function madeIn(db: ReadDb, chat: number, condition = 'true', ...values: unknown[]): Made {
  const rows = db.all<Row>(
    `SELECT id AS messageId, kind, iif(kind = 'edit', detail, '') AS detail, commits, pull_requests AS pullRequests
    FROM entries CROSS JOIN steps USING (message) CROSS JOIN messages ON messages.key = message
    WHERE chat = ? AND (kind = 'edit' AND NOT undone OR commits NOT NULL OR pull_requests NOT NULL) AND ${condition}
    ORDER BY position, number`,
    chat,
    ...values,
  );
  const listed = <Item>(column: 'commits' | 'pullRequests') =>
    rows.flatMap((row) =>
      (JSON.parse(row[column] ?? '[]') as Item[]).map((item) => ({ ...item, messageId: row.messageId })),
    );
  const edits = rows.filter(({ kind }) => kind === 'edit');
  return {
    commits: distinct(listed<Commit>('commits'), ({ hash }) => hash),
    pullRequests: distinct(listed<PullRequest>('pullRequests'), ({ url }) => url),
    files: distinct(
      edits.map(({ detail: path, messageId }) => ({ path, messageId })),
      ({ path }) => path,
    ),
  };
}

/** The last of each, in the place of the first. */
function distinct<Item>(items: Item[], nameOf: (item: Item) => string): Item[] {
  return [...new Map(items.map((item) => [nameOf(item), item])).values()];
}
