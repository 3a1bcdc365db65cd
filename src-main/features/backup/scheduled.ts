import fs from 'node:fs';
import path from 'node:path';
import type { BackupFile, BackupStatus, Schedule } from '#shared/api/backup.ts';
import { DAY_MS } from '#shared/days.ts';
import { AfterwordError, codeOf, messageOf } from '#shared/errors.ts';
import { pathSetting } from '../../archive/folders/path-settings.ts';
import type { ReplicaRecord } from '../../archive/replica/records.ts';
import { currentRevision } from '../../archive/schema/revisions.ts';
import { deviceId } from '../../platform/database/settings.ts';
import { writeAtomically } from '../../platform/files/atomic.ts';
import { realFolder } from '../../platform/files/checkouts.ts';
import { KeySlots } from '../../platform/keys/key-slots.ts';
import { explained } from '../../platform/workspace/storage-faults.ts';
import type { Writer } from '../contract/feature.ts';
import { backupName, backupsIn, defaultBackupFolder, removeUnfinished } from './backup-folder.ts';
import type { ScheduledBackup } from './backup-folder.ts';
import { noteChangeOfFolder, setBackupAside } from './set-aside.ts';
import { isFromBeforeClearing, isUpToDate, noteUpToDate, validFrom } from './validity.ts';
import { settledRecords } from './whole-workspace.ts';

export const schedule = pathSetting<Schedule>('backup-schedule', { every: 'day', keep: 3, folder: null });

const INTERVAL_MS = { day: DAY_MS, week: 7 * DAY_MS, never: Infinity };

/** The backups that Afterword makes and removes by itself. The caller runs one job at a time. */
export class ScheduledBackups {
  readonly #writer: Writer;
  readonly #signal: AbortSignal;
  #running = false;
  #problem: string | null = null;

  constructor(writer: Writer, signal: AbortSignal) {
    this.#writer = writer;
    this.#signal = signal;
  }

  get status(): Omit<BackupStatus, 'leftovers' | 'unfinishedRestores'> {
    return {
      ...schedule.read(this.#writer.db),
      location: this.#folder,
      backups: this.list().map(({ file, at, bytes }) => ({ file, at, bytes })),
      outdated: this.outdated().length > 0,
      running: this.#running,
      problem: this.#unreachable() ?? this.#problem,
    };
  }

  /** Only this database's own. Those of one that was set aside may hold more than it does. */
  list(): ScheduledBackup[] {
    const device = deviceId.read(this.#writer.db);
    return backupsIn(this.#folder).filter((backup) => backup.deviceId === device);
  }

  /** The chosen folder, while its drive is away. */
  get missingFolders(): string[] {
    return this.#unreachable() ? [this.#folder] : [];
  }

  outdated(): ScheduledBackup[] {
    return this.list().filter((backup) => !isUpToDate(this.#writer.db, backup));
  }

  isDue(now: number): boolean {
    const { db } = this.#writer;
    const { every } = schedule.read(db);
    // A backup from the future was made under a wrong clock, and must not hold up the next.
    const newest = this.list().find(({ at }) => Date.parse(at) <= now);
    if (!newest)
      return every !== 'never' && db.value('SELECT 1 FROM chats UNION ALL SELECT 1 FROM notes') === 1;
    return newest.revision !== currentRevision(db) && now - Date.parse(newest.at) >= INTERVAL_MS[every];
  }

  async make(): Promise<BackupFile> {
    const backup = await this.#writeNew(schedule.read(this.#writer.db).folder);
    this.#prune(backup);
    return backup;
  }

  /** Writes each backup that is out of date again, as it was, less what has been erased. */
  async refresh(): Promise<void> {
    const { db, requireWritable } = this.#writer;
    removeUnfinished(this.#folder, deviceId.read(db));
    // It may be out of date again as soon as it is written, if something was erased meanwhile.
    for (let [old] = this.outdated(); old; [old] = this.outdated()) {
      requireWritable(); // A read-only workspace may be in no state to judge a backup.
      const outcome = isFromBeforeClearing(db, old) ? 'cleared' : await this.#rewrite(old.file);
      if (outcome === 'rewritten') continue;
      if (this.list().length === this.outdated().length) await this.#writeNew(schedule.read(db).folder);
      if (this.outdated().some(({ file }) => file === old?.file)) {
        // A workspace that was put back from a copy lacks any later key, and what was backed up under it.
        if (outcome === 'wrong-key') setBackupAside(this.#writer, old);
        else fs.rmSync(old.file, { force: true });
      }
      this.#writer.announce();
    }
  }

  async configure(change: Partial<Schedule>): Promise<void> {
    const { db, write } = this.#writer;
    const next = { ...schedule.read(db), ...change };
    const moves = realFolder(this.#locate(next.folder)) !== realFolder(this.#folder);
    const left = moves ? this.list() : [];
    const made = moves ? await this.#writeNew(next.folder) : undefined;
    write(() => {
      if (moves) noteChangeOfFolder(db, schedule.read(db).folder, next.folder);
      schedule.write(db, next);
    });
    for (const { file } of left) {
      const moved = path.join(this.#folder, path.basename(file));
      if (!fs.existsSync(moved)) await writeAtomically(moved, fs.createReadStream(file));
      fs.rmSync(file, { force: true });
    }
    this.#prune(made);
  }

  /** One that cannot be read cannot be rid of the erased text either. */
  async #rewrite(file: string): Promise<'rewritten' | 'damaged' | 'wrong-key'> {
    const { withoutErased } = await import('./rewriting.ts');
    const { db, paths, key } = this.#writer;
    const credentials = await new KeySlots(paths.keys).credentials(key);
    try {
      await this.#write(file, withoutErased(db, file, credentials, this.#signal));
      return 'rewritten';
    } catch (error) {
      const code = codeOf(error);
      if (code === 'damaged' || code === 'wrong-key') return code;
      throw error;
    }
  }

  async #writeNew(chosenFolder: string | null): Promise<BackupFile> {
    const { db, importPauses } = this.#writer;
    const folder = this.#locate(chosenFolder);
    const unreachable = this.#unreachable(chosenFolder);
    // A chosen folder is never created: its drive may only be unplugged.
    if (unreachable) throw new AfterwordError('unavailable', unreachable);
    if (chosenFolder === null) fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
    return importPauses.during('a backup is written', async () => {
      const at = new Date();
      const file = path.join(folder, backupName(at, deviceId.read(db), currentRevision(db)));
      return { file, at: at.toISOString(), bytes: await this.#write(file, settledRecords(db, this.#signal)) };
    });
  }

  /** Gives the file's size. */
  async #write(file: string, records: AsyncIterable<ReplicaRecord>): Promise<number> {
    const { db, paths, key, write, announce } = this.#writer;
    const since = validFrom(db);
    this.#running = true;
    announce();
    try {
      const { writeBackup } = await import('./backup-file.ts');
      const audience = { workspaceKey: key, recipient: new KeySlots(paths.keys).recoveryRecipient };
      await writeBackup(file, records, audience, this.#signal);
      const bytes = fs.statSync(file).size;
      if (since > 0) write(() => noteUpToDate(db, { file, bytes }, since));
      this.#problem = null;
      return bytes;
    } catch (error) {
      this.#problem = messageOf(explained(error));
      throw error;
    } finally {
      this.#running = false;
      announce();
    }
  }

  /** Goes by their dates, but never removes the one that has just been verified. One from the future counts as oldest. */
  #prune(made: BackupFile | undefined): void {
    const rank = ({ file, at }: BackupFile) =>
      file === made?.file ? 0 : Date.parse(at) <= Date.now() ? 1 : 2;
    const ranked = this.list().sort((a, b) => rank(a) - rank(b));
    for (const { file } of ranked.slice(schedule.read(this.#writer.db).keep))
      fs.rmSync(file, { force: true });
    this.#writer.announce();
  }

  #unreachable(folder = schedule.read(this.#writer.db).folder): string | null {
    return folder === null || fs.existsSync(folder) ? null : `The backup folder ${folder} cannot be reached.`;
  }

  get #folder(): string {
    return this.#locate(schedule.read(this.#writer.db).folder);
  }

  #locate(folder: string | null): string {
    return folder ?? defaultBackupFolder(this.#writer.paths);
  }
}
