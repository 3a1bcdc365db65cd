import path from 'node:path';
import { lostId } from '../../text/messages/lost-ids.ts';
import { readingJsonLines } from '../json-lines/store.ts';
import { outputsIn } from '../json-lines/subagents.ts';
import { filesIn, idsInHeads } from '../reading/headed-files.ts';
import { forksBehind } from '../reading/origins.ts';
import { SessionFiles, sizeOf } from '../reading/session-files.ts';
import type { Session, SessionStore } from '../sessions.ts';
import { glanceAtDocument, readDocument } from './document.ts';
import type { GeminiPlan } from './document.ts';
import { forkIn, mayBeFork, parentOf } from './forks.ts';
import { ProjectFolders } from './project-folders.ts';
import { GeminiReader } from './reader.ts';
import { geminiFormat } from './records.ts';
import { geminiTraces } from './traces.ts';

/** Subagents have folders of their own inside `chats`, which hold no session. */
export const SESSION_FOLDERS = /^tmp(?:\/[^/]+(?:\/chats)?)?$/;
const SESSION_FILE = /^tmp\/[^/]+\/chats\/session-[^/]+\.jsonl?$/i;
const SESSION_ID = /"sessionId":\s*"([\w-]+)"/;

export function openStore(roots: string[]): SessionStore {
  const idInHeader = idsInHeads(SESSION_ID);
  // A name has only the start of the id.
  const idOf = (file: string) =>
    idInHeader(file) ?? lostId(path.parse(file).name, mayBeFork(file) ? 'any' : 'root');
  const folders = new ProjectFolders();
  const files = new SessionFiles(
    {
      folders: SESSION_FOLDERS,
      sessionIdOf: (address, file) => (SESSION_FILE.test(address) ? idOf(file) : undefined),
    },
    roots,
  );

  function planFor(session: Session): GeminiPlan {
    const file = currentFile(session);
    const context = {
      folder: folders.of(file),
      origins: forksBehind(file, forkIn).map(({ parent, at }) => ({ folder: folders.of(parent), until: at })),
      idOfParent: (written: string) => idOf(parentOf(file, written)),
    };
    return {
      sessionId: idOf(file),
      format: geminiFormat,
      traces: geminiTraces,
      parts: [{ path: file }],
      createReader: (transcript, { resumed }) => new GeminiReader(transcript, context, resumed),
    };
  }

  const lines = readingJsonLines(planFor);
  return {
    list: (changed) => files.list(changed),
    read: (session, options) =>
      isDocument(currentFile(session))
        ? readDocument(planFor(session), options)
        : lines.read(session, options),
    glance: (session) =>
      isDocument(currentFile(session)) ? glanceAtDocument(planFor(session)) : lines.glance(session),
    subagentOutput: ({ id, paths }) =>
      outputsIn(
        paths.flatMap((file) => filesIn(path.join(path.dirname(file), id), /\.jsonl$/, { recursive: true })),
        '"toolCalls"',
        (record) => geminiTraces.find(record),
      ),
    rest: () => folders.forget(),
  };
}

function isDocument(file: string): boolean {
  return /\.json$/i.test(file);
}

/** An upgrade copies a document, and resuming it starts a file of lines with all that it held. */
function currentFile({ paths }: Session): string {
  const [best = ''] = paths.toSorted(
    (a, b) => Number(isDocument(a)) - Number(isDocument(b)) || sizeOf(b) - sizeOf(a),
  );
  return best;
}
