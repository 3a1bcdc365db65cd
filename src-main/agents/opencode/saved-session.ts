import type { JsonObject } from '../reading/json.ts';

/** A session as opencode keeps it, in its database or in the files of older releases. */
export interface SavedSession {
  title?: string;
  folder?: string;
  createdAt?: number;
  isSubagent: boolean;
  /** Where `/undo` has cut it, until the next prompt deletes the rest. */
  revert: JsonObject;
  /** Whether a message that is missing here has been undone. Not so where there may be a later state elsewhere. */
  isCurrent: boolean;
  /** In order. */
  messageIds: string[];
  /** When each of them was created. */
  messageTimes: number[];
  messages(ids: string[]): Iterable<SavedMessage>;
  /** For a fork that begins with messages from these times: the session in which the last of them was written. */
  originOf?(first: number, last: number): string | undefined;
}

/** `data` is undefined where it is damaged. */
export interface SavedRecord {
  id: string;
  data: JsonObject | undefined;
}

export interface SavedMessage extends SavedRecord {
  parts: SavedRecord[];
}

/** Import takes this for a file that has moved, and looks again without a complaint. */
export function vanished(): Error {
  return Object.assign(new Error('it changed while it was being read'), { code: 'ENOENT' });
}
