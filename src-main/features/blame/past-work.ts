import fs from 'node:fs';
import path from 'node:path';
import type { ChatSummary, Commit, PullRequest } from '#shared/model.ts';
import { ABSOLUTE_PATH } from '#shared/paths.ts';
import { selectChats } from '../../archive/chats/rows.ts';
import { linkedProjects, mainFolderOf, repositoryOf } from '../../archive/projects/placement.ts';
import { keyOf } from '../../archive/words/row-id.ts';
import type { SearchableDb } from '../../archive/words/word-index.ts';
import { where } from '../../platform/database/conditions.ts';
import { AMONG } from '../../platform/database/database.ts';
import { realFolder } from '../../platform/files/checkouts.ts';
import { folderKey, rebase } from '../../platform/files/folder-paths.ts';
import { quote, readPostings } from '../search/postings.ts';
import { phraseOf } from '../search/query.ts';
import type { Scope } from '../search/scope.ts';

/** A step, in the oldest of the chats that hold it. */
export interface PastStep {
  chat: ChatSummary;
  chatKey: number;
  key: number;
  messageId: string;
  number: number;
  position: number;
  at: number;
  detail: string;
}

export type Making = PastStep & { commits: Commit[]; pullRequests: PullRequest[] };
type Row = Omit<PastStep, 'chat'> & Record<'commits' | 'pullRequests', string | null>;

/** The steps that bear on one file, as far as a scope allows. The word index leads to them. */
export class PastWork {
  readonly #db: SearchableDb;
  readonly #scope: Scope;
  readonly #file: string;
  /** Of the file, as it would be in the main checkout. */
  readonly #key: string;
  readonly #repository: string;
  readonly #projects: string[];
  readonly #chats = new Map<number, ChatSummary | undefined>();
  readonly #folders = new Map<string, string>();

  constructor(db: SearchableDb, file: string, scope: Scope) {
    const folder = realFolder(path.dirname(file));
    this.#db = db;
    this.#scope = scope;
    this.#file = file;
    this.#key = folderKey(path.join(mainFolderOf(db, folder, Date.now()), path.basename(file)));
    this.#repository = folderKey(repositoryOf(db, folder, Date.now()));
    this.#projects = linkedProjects(db, folder, Date.now());
  }

  /** Newest first, like all that follow. */
  editsOfFile(): PastStep[] {
    const name = path.basename(this.#file);
    // Every project has an `index.ts`. A chat that worked elsewhere can reach this one only by naming its folder.
    const withFolder = new Set(
      [this.#file, this.#key].map((file) => `${path.basename(path.dirname(file))}/${name}`),
    );
    const runs = [
      ...this.#ofNearbyChats(this.#runsWith('edit', name)),
      ...[...withFolder].flatMap((words) => this.#runsWith('edit', words)),
    ];
    const edits = this.#steps(runs, "kind = 'edit' AND instr(lower(detail), lower(?))", name);
    return edits.filter((edit) => this.#isOfFile(edit));
  }

  /** Those of other files nearby whose runs have the words of a line in a diff. */
  editsWith(line: string): PastStep[] {
    return this.#steps(this.#ofNearbyChats(this.#runsWith('kept', line)), "kind = 'edit'").filter(
      (edit) => this.isNearby(edit) && !this.#isOfFile(edit),
    );
  }

  /** Those that made a commit or a pull request with these words. */
  making(words: string): Making[] {
    return this.#steps(this.#runsWith('made', words), '(commits NOT NULL OR pull_requests NOT NULL)').map(
      (step) => ({
        ...step,
        commits: JSON.parse(step.commits ?? '[]') as Commit[],
        pullRequests: JSON.parse(step.pullRequests ?? '[]') as PullRequest[],
      }),
    );
  }

  diffOf({ key, number }: PastStep): string | undefined {
    return this.#db.value('SELECT diff FROM kept_work WHERE message = ? AND number = ?', key, number);
  }

  /** Whether its chat worked in the file's repository or project. */
  isNearby(step: Pick<PastStep, 'chat'>): boolean {
    const [folder, { projectId }] = [folderKey(this.#folderOf(step)), step.chat];
    return (
      folder.startsWith(this.#repository) ||
      this.#key.startsWith(folder) ||
      this.#projects.includes(projectId ?? '')
    );
  }

  /** Where the file that it edited is now. */
  pathOf(step: PastStep): string {
    const { detail, chat } = step;
    if (!ABSOLUTE_PATH.test(detail)) return path.join(this.#folderOf(step), detail.replaceAll('\\', '/'));
    return (chat.folder && rebase(detail, chat.folder, this.#folderOf(step))) || detail;
  }

  #isOfFile(edit: PastStep): boolean {
    const { chat, detail } = edit;
    if ([this.#key, folderKey(this.#file)].includes(folderKey(this.pathOf(edit)))) return true;
    // On another computer, the project's folder has another path.
    const isElsewhere = this.#projects.includes(chat.projectId ?? '') && !fs.existsSync(this.#folderOf(edit));
    return isElsewhere && this.#key === folderKey(path.join(this.#repository, detail.replaceAll('\\', '/')));
  }

  #folderOf({ chat: { id, folder, startedAt } }: Pick<PastStep, 'chat'>): string {
    const now =
      this.#folders.get(id) ??
      (folder ? mainFolderOf(this.#db, realFolder(folder), Date.parse(startedAt)) : '?');
    this.#folders.set(id, now);
    return now;
  }

  #runsWith(column: string, words: string): number[] {
    return readPostings(this.#db, `${column}: ${quote(phraseOf(words))}`).map(keyOf);
  }

  /** It reads none of their steps or messages, which lie a page apart. */
  #ofNearbyChats(runs: number[]): number[] {
    const holders = this.#db.all<Pick<Row, 'key' | 'chatKey'>>(
      `SELECT message AS key, chat AS chatKey FROM entries WHERE message ${AMONG}`,
      JSON.stringify(runs),
    );
    this.#readChats(holders.map(({ chatKey }) => chatKey));
    return holders.flatMap(({ key, chatKey }) => {
      const chat = this.#chats.get(chatKey);
      return chat && this.isNearby({ chat }) ? key : [];
    });
  }

  #steps(keys: number[], condition: string, ...values: unknown[]): (Row & PastStep)[] {
    const { withoutUndone, withoutMessages = [] } = this.#scope;
    const rows = this.#db.all<Row>(
      `SELECT chat AS chatKey, message AS key, messages.id AS messageId, number, position, at, detail, commits,
        pull_requests AS pullRequests
      FROM steps CROSS JOIN messages ON messages.key = message CROSS JOIN entries USING (message) CROSS JOIN chats ON chats.key = chat
      WHERE message ${AMONG} AND messages.id NOT ${AMONG} AND ${withoutUndone ? 'NOT undone' : 'true'} AND ${condition}
      ORDER BY at DESC, message, number DESC, parent_id NOT NULL, started_at`,
      JSON.stringify(keys),
      JSON.stringify(withoutMessages),
      ...values,
    );
    this.#readChats(rows.map(({ chatKey }) => chatKey));
    const steps = new Map<string, Row & PastStep>();
    for (const row of rows) {
      const [name, chat] = [`${row.key} ${row.number}`, this.#chats.get(row.chatKey)];
      if (chat && !steps.has(name)) steps.set(name, { ...row, chat });
    }
    return [...steps.values()];
  }

  #readChats(keys: number[]): void {
    const unread = [...new Set(keys)].filter((key) => !this.#chats.has(key));
    if (unread.length === 0) return;
    const chosen = [`key ${AMONG}`, JSON.stringify(unread)] as const;
    const visible = selectChats(this.#db, ...where([[...chosen], ...(this.#scope.chats ?? [])]));
    const byId = new Map(visible.map((chat) => [chat.id, chat]));
    for (const { key, id } of this.#db.all<{ key: number; id: string }>(
      `SELECT key, id FROM chats WHERE ${chosen[0]}`,
      chosen[1],
    ))
      this.#chats.set(key, byId.get(id));
  }
}
