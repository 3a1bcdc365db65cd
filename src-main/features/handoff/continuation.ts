import type { Continuation, HandoffPreview, HandoffRequest } from '#shared/api/handoff.ts';
import { AfterwordError } from '#shared/errors.ts';
import { isAgent } from '#shared/model.ts';
import type { ChatSummary } from '#shared/model.ts';
import { quote } from '#shared/shell.ts';
import { addressIn } from '../../agents/reading/session-files.ts';
import { agents } from '../../agents/registry.ts';
import { chatSummary, findChat } from '../../archive/chats/rows.ts';
import { currentFolder } from '../../archive/projects/placement.ts';
import { timeInFolder } from '../../archive/projects/places.ts';
import { revealed } from '../../archive/projects/veils.ts';
import type { ReadDb } from '../../platform/database/database.ts';
import { branchOf, isFolder, realFolder } from '../../platform/files/checkouts.ts';
import { thisMachine } from '../../platform/workspace/paths.ts';
import { commandLine, shellOf } from './command-line.ts';
import { handOver, previewContents } from './convert.ts';
import { nameToType } from './programs.ts';
import { originalOf } from './source.ts';

export async function preview(db: ReadDb, request: HandoffRequest): Promise<HandoffPreview> {
  const chat = chatSummary(db, findChat(db, request.chat).key);
  const folder = folderOf(db, chat, request);
  const contents = resumable(db, chat, request, folder) ? null : await previewContents(db, request);
  return {
    folder,
    folderExists: folder !== null && isFolder(folder),
    branchWarning: folder === null ? null : branchWarning(chat, folder),
    contents,
    isPasted: contents !== null && !agents[request.agent].continuing.compose,
  };
}

export async function carryOn(db: ReadDb, request: HandoffRequest): Promise<Continuation> {
  const chat = chatSummary(db, findChat(db, request.chat).key);
  const { folder, notice } = existing(folderOf(db, chat, request), request);
  const agent = agents[request.agent];
  const { movedRoot } = request;
  const usualRoot = agent.defaultRoot({ ...thisMachine(), env: {} });
  const target = movedRoot ?? usualRoot;
  const { root, ...session } = resumable(db, chat, request, folder) ?? {
    ...(await handOver(db, request, folder, target)),
    root: target,
  };
  const launch = {
    folder,
    program: nameToType(agent.continuing.program),
    args: session.file === null ? [] : agent.continuing.resumeArguments(session.sessionId),
    // Naming the usual folder is not the same as naming none: an agent may then look for its sign-in elsewhere.
    root: {
      variable: agent.rootVariable,
      value: root === usualRoot && root !== movedRoot ? null : (agent.variableFor?.(root) ?? root),
      preset: movedRoot !== null,
    },
  };
  return {
    ...session,
    launch,
    notice: notice ?? branchWarning(chat, folder),
    command: commandLine(launch, shellOf(thisMachine())),
  };
}

function branchWarning({ branch, source }: ChatSummary, folder: string): string | null {
  const now = branchOf(folder);
  const hadNone = !branch || (isAgent(source) && branch === agents[source].noBranch);
  if (hadNone || !now || now === branch) return null;
  return `The chat was on the branch ${branch}, and its folder is now on ${now}.`;
}

function folderOf(db: ReadDb, chat: ChatSummary, request: HandoffRequest): string | null {
  const folder =
    request.folder ?? (chat.folder && revealed(db, currentFolder(db, chat.folder, timeInFolder(db, chat))));
  return folder ? realFolder(folder) : null;
}

function existing(wanted: string | null, { folder, spareFolder }: HandoffRequest) {
  if (wanted !== null && isFolder(wanted)) return { folder: wanted, notice: null };
  const problem =
    wanted === null ? 'This chat has no folder.' : `There is no folder ${wanted} on this computer.`;
  if (folder) throw new AfterwordError('not-found', problem);
  const relink =
    wanted === null ? '' : ` If it has moved, run \`afterword relink ${quote(wanted)} NEW_PLACE\`.`;
  if (!spareFolder)
    throw new AfterwordError(
      'not-found',
      `${problem} Add \`--folder .\` to continue here, or name another folder.${relink}`,
    );
  const spare = realFolder(spareFolder);
  return {
    folder: spare,
    notice: `${problem} The command works in ${spare}; \`--folder\` names another.${relink}`,
  };
}

/** The chat's own session, if the agent can simply go on with it. */
function resumable(db: ReadDb, chat: ChatSummary, request: HandoffRequest, folder: string | null) {
  if (chat.source !== request.agent || request.without.length > 0) return undefined;
  const { canResume = () => true, isTiedToFolder } = agents[request.agent].continuing;
  const isElsewhere = folder !== (chat.folder && realFolder(revealed(db, chat.folder)));
  if (isElsewhere && (request.folder || isTiedToFolder)) return undefined;
  const original = originalOf(db, chat);
  if (typeof original === 'string') return undefined;
  const { session, roots } = original;
  // A file's name must not pass for an option.
  if (!/^\w[\w-]*$/.test(session.id)) return undefined;
  for (const root of roots) {
    const file = session.paths.findLast((each) => {
      const address = addressIn(root, each);
      return address !== undefined && canResume(address);
    });
    if (file) return { sessionId: session.id, file, root, contents: null };
  }
  return undefined;
}
