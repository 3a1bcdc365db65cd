import path from 'node:path';
import type { LoggedPrompt } from '../agent.ts';
import { recordsOfFile } from '../json-lines/records.ts';
import { asObject, asString, asTime } from '../reading/json.ts';
import type { JsonObject } from '../reading/json.ts';

// A shell line or a slash command. A path has a second slash, and is a prompt.
const NOT_FOR_THE_MODEL = /^(?:!|\/[\w:-]+(?:\s|$))/;
const PASTE = /\[Pasted text #(\d+)[^\]]*\]/g;

/** A record for each thing that was typed at the prompt. */
export function promptLog(root: string): IteratorObject<JsonObject> {
  return recordsOfFile(path.join(root, 'history.jsonl'));
}

export function loggedPrompts(roots: string[]): LoggedPrompt[] {
  return roots.flatMap((root) => promptLog(root).flatMap(promptsIn).toArray());
}

function promptsIn({ display, pastedContents, timestamp, project, sessionId }: JsonObject): LoggedPrompt[] {
  const typed = asString(display);
  const at = asTime(timestamp);
  if (!typed?.trim() || NOT_FOR_THE_MODEL.test(typed) || !at || typeof sessionId !== 'string') return [];
  // The log holds short pastes, and only a note of long ones.
  const pasted = (note: string, id: string) =>
    asString(asObject(asObject(pastedContents)[id]).content) ?? note;
  return [{ sessionId, at, folder: asString(project), text: typed.replace(PASTE, pasted) }];
}
