import type { Added } from '#shared/added.ts';
import { whenSettled } from '../../archive/tombstones/tombstones.ts';
import type { Writer } from '../contract/feature.ts';
import { readArchive } from './archive-file.ts';
import type { ArchivedChat } from './archive-file.ts';
import { mergeArchive } from './archive.ts';
import { staged } from './staging.ts';
import { takingIn } from './taking-in.ts';

/** Nothing is written until the last line has been read, and then everything is, in one transaction. */
export function importArchive(writer: Writer, file: string, signal: AbortSignal): Promise<Added> {
  const { db, paths, write, importPauses } = writer;
  return importPauses.during('an archive is imported', () =>
    staged<ArchivedChat, Added>(paths, readArchive(file, signal), async (batches) => {
      await whenSettled(db, signal);
      return takingIn(writer, () =>
        write(() => {
          for (const batch of batches) mergeArchive(db, batch);
        }),
      );
    }),
  );
}
