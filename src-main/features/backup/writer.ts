import fs from 'node:fs';
import path from 'node:path';
import { setImmediate as yieldToOthers } from 'node:timers/promises';
import type { Added } from '#shared/added.ts';
import type { backupOperations, ExportPage } from '#shared/api/backup.ts';
import type { Backup } from '#shared/api/backup.ts';
import type { Input, Output } from '#shared/api/index.ts';
import { AfterwordError } from '#shared/errors.ts';
import { writeAtomically } from '../../platform/files/atomic.ts';
import { checkTables } from '../../platform/host/check-tables.ts';
import { KeySlots } from '../../platform/keys/key-slots.ts';
import { createQueue } from '../../platform/threads/queue.ts';
import type { Feature, Writer } from '../contract/feature.ts';
import { schedule, ScheduledBackups } from './scheduled.ts';
import { leftovers, unfinishedRestores } from './set-aside.ts';
import { clearStaging } from './staging.ts';
import { noteKeyChange } from './validity.ts';
import { settledRecords } from './whole-workspace.ts';

/** Also the wait before the first look, which keeps a backup out of the way of start-up. */
const LOOK_EVERY_MS = 5 * 60_000;
/** Deletions come in runs. */
const QUIET_AFTER_ERASURE_MS = 2_000;

export function backupWriter(writer: Writer): Feature<typeof backupOperations, 'writer'> {
  const { db, paths, key, importPauses } = writer;
  const stopping = new AbortController();
  const { signal } = stopping;
  const scheduled = new ScheduledBackups(writer, signal);
  const timers: { look?: NodeJS.Timeout; refresh?: NodeJS.Timeout } = {};
  const queue = createQueue();
  let isRestoring = false;

  function inTurn<Result>(job: () => Promise<Result>): Promise<Result> {
    return queue(() => {
      signal.throwIfAborted();
      return job();
    });
  }

  // A failure shows in the status, and the next look tries again.
  const refresh = () => inTurn(() => scheduled.refresh()).catch(() => {});
  const left = () => leftovers(paths, db, schedule.read(db).folder);
  const allLeft = () => Object.values(left()).flat();

  /** A damaged workspace must not push out the backups that can mend it. */
  async function checkAndMake(): Promise<Output<'backup.now'>> {
    await checkTables((after) => writer.callAs('host')('workspace.checkTable', { after }));
    return scheduled.make();
  }

  async function look(): Promise<void> {
    await refresh();
    await inTurn(async () => scheduled.isDue(Date.now()) && checkAndMake()).catch(() => {});
  }

  function refuseOwnFile(file: string): void {
    if (
      (path.dirname(file) === paths.root && /\.db(?:-\w+)?$/.test(file)) ||
      path.dirname(file) === paths.keys
    )
      throw new AfterwordError('forbidden', `${file} belongs to the workspace. Choose another name.`);
  }

  async function saveBackup(request: Input<'backup.save'>): Promise<Output<'backup.save'>> {
    const { file, passphrase, onlyIfSuperseded } = request;
    refuseOwnFile(file);
    const { noteSaved, requireSuperseded } = await import('./superseding.ts');
    if (onlyIfSuperseded) await requireSuperseded(db, file, passphrase, signal);
    const { writeBackup } = await import('./backup-file.ts');
    await importPauses.during('a backup is written', () =>
      writeBackup(file, settledRecords(db, signal), { passphrase }, signal),
    );
    await noteSaved(writer, file).catch(() => {}); // A read-only workspace can be backed up too.
    return { file, at: new Date().toISOString(), bytes: fs.statSync(file).size };
  }

  async function restore(backup: Backup | undefined): Promise<Added> {
    isRestoring = true;
    try {
      return await (await import('./restore.ts')).restore(writer, backup, signal);
    } finally {
      isRestoring = false;
      writer.announce();
    }
  }

  async function saveArchive({ file, ...selection }: Input<'archive.save'>): Promise<Output<'archive.save'>> {
    refuseOwnFile(file);
    const { exportPage } = await import('./export.ts');
    let chats = 0;
    async function* pages(): AsyncGenerator<string> {
      for (let from: number | null = 0; from !== null; await yieldToOthers(undefined, { signal })) {
        const page: ExportPage = exportPage(db, { ...selection, from });
        chats += page.chats;
        from = page.next;
        yield page.text;
      }
    }
    await writeAtomically(file, pages());
    return { chats };
  }

  async function find(text: string): Promise<Output<'backup.find'>> {
    const { backupHolds } = await import('./backup-file.ts');
    const credentials = await new KeySlots(paths.keys).credentials(key);
    const { folders, backups } = left();
    const unreadable = [...folders, ...scheduled.missingFolders];
    const result: Output<'backup.find'> = { searched: [], found: [], unreadable };
    for (const file of [...scheduled.list().map((backup) => backup.file), ...backups]) {
      const holds = await backupHolds(file, text, credentials, signal).catch(() => undefined);
      result[holds === undefined ? 'unreadable' : 'searched'].push(file);
      if (holds) result.found.push(file);
    }
    return result;
  }

  return {
    handlers: {
      'archive.save': (request) => inTurn(() => saveArchive(request)),
      'archive.import': ({ file }) =>
        inTurn(async () => (await import('./import-archive.ts')).importArchive(writer, file, signal)),
      'restore.merge': ({ backup }) => inTurn(() => restore(backup)),
      'backup.save': (request) => inTurn(() => saveBackup(request)),
      'backup.status': () => ({
        ...scheduled.status,
        leftovers: allLeft(),
        unfinishedRestores: isRestoring ? [] : unfinishedRestores.read(db),
      }),
      'backup.configure': (change) => inTurn(() => scheduled.configure(change)),
      'backup.now': () => inTurn(checkAndMake),
      'backup.find': ({ text }) => refresh().then(() => inTurn(() => find(text))),
      async 'backup.refresh'() {
        await refresh();
        const outdated = scheduled.outdated().map(({ file }) => file);
        return { outdated, leftovers: allLeft(), problem: scheduled.status.problem };
      },
      'backup.outdate'() {
        writer.write(noteKeyChange);
        timers.refresh?.refresh();
      },
      'backup.deleteLeftovers'() {
        for (const file of allLeft()) fs.rmSync(file, { recursive: true, force: true });
        writer.announce();
      },
    },
    start() {
      clearStaging(paths);
      timers.look = setInterval(() => void look(), LOOK_EVERY_MS);
      timers.refresh = setTimeout(() => void refresh(), QUIET_AFTER_ERASURE_MS);
      writer.onErased(() => timers.refresh?.refresh());
    },
    async stop() {
      // A command that hosted for itself leaves no background to do this in. The others do it when they next start.
      if (!timers.refresh) await refresh();
      clearInterval(timers.look);
      clearTimeout(timers.refresh);
      stopping.abort(
        new AfterwordError('unavailable', 'Afterword was locked or closed before it had finished.'),
      );
      await queue(() => {});
    },
  };
}
