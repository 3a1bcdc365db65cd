import type { LoggedPrompt, SideFile } from '../agent.ts';
import { asObject, asString, asTime } from '../reading/json.ts';

// A shell line or a slash command. A path has a second slash, and is a prompt.
const NOT_FOR_THE_MODEL = /^(?:!|\/[\w:-]+(?:\s|$))/;
const PASTE = /\[Pasted text #(\d+)[^\]]*\]/g;

export const promptLog: SideFile<LoggedPrompt> = {
  address: 'history.jsonl',
  entry({ display, pastedContents, timestamp, project, sessionId }) {
    const typed = asString(display);
    const at = asTime(timestamp);
    if (!typed?.trim() || NOT_FOR_THE_MODEL.test(typed) || !at || typeof sessionId !== 'string')
      return undefined;
    // The log holds short pastes, and only a note of long ones.
    const pasted = (note: string, id: string) =>
      asString(asObject(asObject(pastedContents)[id]).content) ?? note;
    return { sessionId, at, folder: asString(project), text: typed.replace(PASTE, pasted) };
  },
};
