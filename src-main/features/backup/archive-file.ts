import fs from 'node:fs';
import { z } from 'zod';
import { AfterwordError, codeOf } from '#shared/errors.ts';
import { SOURCES } from '#shared/model.ts';
import { fileError } from '../../platform/files/errors.ts';
import { linesOf } from '../../platform/files/lines.ts';

const Id = z.string().trim().min(1).max(200);
const Fact = z.string().max(10_000).nullish();
const lowerCase = <Schema extends z.ZodType<unknown, string>>(schema: Schema) =>
  z.string().trim().toLowerCase().pipe(schema);

/** ISO 8601 with a zone, also as Python and SQL print it: "2026-05-04 09:30:00+0200". */
const Time = z
  .string()
  .transform((text) => text.replace(' ', 'T').replace(/([+-]\d\d)(\d\d)$/, '$1:$2'))
  .pipe(z.iso.datetime({ offset: true }))
  .transform(Date.parse);

const ArchivedMessage = z.object({
  id: Id,
  role: lowerCase(z.enum(['user', 'assistant', 'tools'])),
  text: z.string(),
  at: Time,
  undone: z.boolean().optional(),
  sources: z.array(Id).optional(),
  steps: z
    .array(z.object({ kind: z.enum(['command', 'edit', 'read', 'other']), detail: z.string() }))
    .optional(),
});

/** Fields that a later version adds are passed over. */
const ArchivedChat = z.object({
  id: lowerCase(Id),
  source: lowerCase(z.enum(SOURCES)),
  sessionId: Id.nullish(),
  title: z.string().nullish(),
  folder: Fact,
  project: Fact,
  branch: Fact,
  model: Fact,
  parentId: Id.nullish(),
  pinned: z.boolean().optional(),
  archived: z.boolean().optional(),
  unattended: z.boolean().optional(),
  promptsOnly: z.boolean().optional(),
  messages: z.array(ArchivedMessage),
});
export type ArchivedChat = z.infer<typeof ArchivedChat>;

/** Each chat of a JSON Lines export, as the JSON of an `ArchivedChat`. */
export async function* readArchive(file: string, signal: AbortSignal): AsyncGenerator<string> {
  const refuse = (why: string) => new AfterwordError('failed', `${file}: ${why} Nothing was imported.`);
  let number = 0;
  try {
    for await (const line of linesOf(fs.createReadStream(file, { signal }))) {
      number++;
      // Trimming also takes the BOM that each of several joined files may begin with.
      const json = line.trim();
      if (!json) continue;
      yield JSON.stringify(ArchivedChat.parse(JSON.parse(json)));
    }
  } catch (error) {
    // Only the place is named: the parser's own message may quote a secret.
    if (error instanceof SyntaxError) throw refuse(`line ${number} is not JSON.`);
    if (error instanceof z.ZodError)
      throw refuse(`line ${number} has no valid ${z.core.toDotPath(error.issues[0]?.path ?? []) || 'chat'}.`);
    if (codeOf(error) === 'ERR_ENCODING_INVALID_ENCODED_DATA')
      throw refuse('it is not UTF-8 text. Save an export as UTF-8; a backup is restored, not imported.');
    throw fileError('read', file, error);
  }
}
