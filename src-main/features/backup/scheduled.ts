import fs from 'node:fs';
import path from 'node:path';
import type { BackupFile, BackupStatus, Schedule } from '#shared/api/backup.ts';
import { DAY_MS } from '#shared/days.ts';
import { AfterwordError, messageOf } from '#shared/errors.ts';
import { currentRevision, nextRevision } from '../../archive/schema/revisions.ts';
import { lastErasureRevision } from '../../archive/tombstones/events.ts';
import { deviceId, setting } from '../../platform/database/settings.ts';
import { copyAtomically } from '../../platform/files/atomic.ts';
import { realFolder } from '../../platform/files/checkouts.ts';
import { KeySlots } from '../../platform/keys/key-slots.ts';
import { logFailure } from '../../platform/workspace/log.ts';
import { explained } from '../../platform/workspace/storage-faults.ts';
import type { Writer } from '../contract/feature.ts';
import { backupName, backupsIn, defaultBackupFolder, removeUnfinished } from './backup-folder.ts';
import type { ScheduledBackup } from './backup-folder.ts';
import { settledRecords } from './settled.ts';

export const schedule = setting<Schedule>('backup-schedule', { every: 'day', keep: 3, folder: null });
const lastKeyChange = setting('backup-key-change', 0);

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

  get status(): Omit<BackupStatus, 'leftovers'> {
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

  outdated(): ScheduledBackup[] {
    return this.list().filter(({ revision }) => revision < this.#validFrom);
  }

  outdateAll(): void {
    this.#writer.write((db) => lastKeyChange.write(db, nextRevision(db)));
  }

  isDue(now: number): boolean {
    const { db } = this.#writer;
    const { every } = schedule.read(db);
    const [newest] = this.list();
    if (!newest)
      return every !== 'never' && db.value('SELECT 1 FROM chats UNION ALL SELECT 1 FROM notes') === 1;
    // A backup from the future was made under a wrong clock, and must not hold up the next.
    const age = Math.abs(now - Date.parse(newest.at));
    return newest.revision !== currentRevision(db) && age >= INTERVAL_MS[every];
  }

  async make(): Promise<BackupFile> {
    const backup = await this.#writeTo(schedule.read(this.#writer.db).folder);
    this.#prune();
    return backup;
  }

  /** Replaces each backup that is out of date, and removes it only once its replacement has been verified. */
  async refresh(): Promise<void> {
    removeUnfinished(this.#folder, deviceId.read(this.#writer.db));
    // A replacement may be out of date as soon as it is written, if something was erased meanwhile.
    for (let [old] = this.outdated(); old; [old] = this.outdated()) {
      await this.#replace(old);
      fs.rmSync(old.file, { force: true });
      this.#writer.announce();
    }
  }

  /** A workspace loses only what is erased, so today's backup holds all that an older one may keep. */
  async #replace({ at, deviceId: device }: ScheduledBackup): Promise<unknown> {
    const current = this.list().find(({ revision }) => revision >= this.#validFrom);
    if (!current) return this.#writeTo(schedule.read(this.#writer.db).folder);
    const file = path.join(this.#folder, backupName(new Date(at), device, current.revision));
    // With no room for a spare, it is better to have one backup fewer than one with erased text.
    return copyAtomically(current.file, file).catch((error) => logFailure('copying a backup', error));
  }

  async configure(change: Partial<Schedule>): Promise<void> {
    const { db, write } = this.#writer;
    const next = { ...schedule.read(db), ...change };
    const moves = realFolder(this.#locate(next.folder)) !== realFolder(this.#folder);
    const left = moves ? this.list() : [];
    if (moves) await this.#writeTo(next.folder);
    write(() => schedule.write(db, next));
    for (const { file } of left) fs.rmSync(file, { force: true });
    this.#prune();
  }

  async #writeTo(chosenFolder: string | null): Promise<BackupFile> {
    const { db, paths, key, importPauses } = this.#writer;
    const folder = this.#locate(chosenFolder);
    this.#running = true;
    try {
      return await importPauses.during('a backup is written', async () => {
        const { writeBackup } = await import('./backup-file.ts');
        // A chosen folder is never created: its drive may only be unplugged.
        if (chosenFolder === null) fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
        const at = new Date();
        const file = path.join(folder, backupName(at, deviceId.read(db), currentRevision(db)));
        const audience = { workspaceKey: key, recipient: new KeySlots(paths.keys).recoveryRecipient };
        await writeBackup(file, settledRecords(db, this.#signal), audience, this.#signal);
        this.#problem = null;
        return { file, at: at.toISOString(), bytes: fs.statSync(file).size };
      });
    } catch (error) {
      const unreachable = this.#unreachable(chosenFolder);
      this.#problem = messageOf(explained(error));
      throw unreachable ? new AfterwordError('unavailable', unreachable) : error;
    } finally {
      this.#running = false;
      this.#writer.announce();
    }
  }

  /** Runs only after a verified backup has been written, and never removes the newest. */
  #prune(): void {
    const outdated = new Set(this.outdated().map(({ file }) => file));
    const [, ...older] = this.list().sort((a, b) => b.revision - a.revision);
    const { keep } = schedule.read(this.#writer.db);
    for (const [index, { file }] of older.entries()) {
      if (outdated.has(file) || index + 1 >= keep) fs.rmSync(file, { force: true });
    }
    this.#writer.announce();
  }

  #unreachable(folder = schedule.read(this.#writer.db).folder): string | null {
    return folder === null || fs.existsSync(folder) ? null : `The backup folder ${folder} cannot be reached.`;
  }

  get #validFrom(): number {
    const { db } = this.#writer;
    return Math.max(lastErasureRevision(db), lastKeyChange.read(db));
  }

  get #folder(): string {
    return this.#locate(schedule.read(this.#writer.db).folder);
  }

  #locate(folder: string | null): string {
    return folder ?? defaultBackupFolder(this.#writer.paths);
  }
}
