// Inputs that the operations of several features take.
import { z } from 'zod';
import { AGENT_IDS, LIMITS, SECRET_MARK } from '../model.ts';
import { ABSOLUTE_PATH } from '../paths.ts';

export const Agent = z.enum(AGENT_IDS);

/** A chat's id, the start of it, or the agent's session id. */
export const ChatReference = z.string().min(1).max(200);

export const ProjectName = z.string().trim().min(1).max(LIMITS.projectCharacters);

/** Of a message or a note. */
export const Id = z.string().trim().min(1).max(1_000);

/** Of a file or a folder, as it was typed. */
export const AnyPath = z.string().min(1).max(4096);

export const Folder = z.string().max(4096).regex(ABSOLUTE_PATH, 'Give the full path of the folder.');

/** Also a folder as it is shown once the start of its path has been removed everywhere. */
export const ShownFolder = z
  .string()
  .max(4096)
  .refine(
    (folder) => ABSOLUTE_PATH.test(folder) || folder.startsWith(SECRET_MARK),
    'Give the full path of the folder.',
  );
