import type { Commit, PullRequest, ToolStep } from '#shared/model.ts';

type Made = Pick<ToolStep, 'commits' | 'pullRequests'>;
type Call = Pick<ToolStep, 'kind' | 'detail'>;

const COMMITTING = /\s(?:commit|cherry-pick|revert|rebase|merge)(?![\w-])/;
const OPENING_BY_COMMAND =
  /\b(?:(?:gh|tea) pr|glab mr) (?:create|new)\b|\bhub pull-request\b|merge_request\.create/;
const OPENING_BY_TOOL = /create_?(?:pull|merge)_?request$/i;

/** "[main (root-commit) 1a2b3c4] Subject". */
const COMMIT = /^\[(\S+)[^\]\n]{0,100}? ([\da-f]{7,64})\] (.*)/gm;
/** "1a2b3c4 (HEAD -> main) Subject". */
const LOGGED = /^([\da-f]{7,64}) (?:\([^)\n]*\) )?(.{4,})/m;
const PULL_REQUEST = /https?:\/\/[\w.:-]+\/[\w./-]{1,300}\/(?:pulls?|merge_requests)\/(\d{1,9})\b/g;
const MOST = 200;

const commits = ({ kind, detail }: Call) =>
  kind === 'command' && /\bgit\s/.test(detail) && COMMITTING.test(detail);
const opens = ({ kind, detail }: Call) =>
  (kind === 'command' ? OPENING_BY_COMMAND : OPENING_BY_TOOL).test(detail);

/** Only then is its output worth reading. */
export function mayMake(call: Call): boolean {
  return commits(call) || opens(call);
}

/** The commits and pull requests that a call's output shows it to have made. Those that it only lists do not count. */
export function madeBy(call: Call, output: string): Made {
  const made: Made = {};
  const committed = commits(call) ? commitsIn(call.detail, output) : [];
  const opened = opens(call) ? pullRequestsIn(call, output) : [];
  if (committed.length > 0) made.commits = committed.slice(0, MOST);
  if (opened.length > 0) made.pullRequests = opened.slice(0, MOST);
  return made;
}

function commitsIn(command: string, output: string): Commit[] {
  const printed = Array.from(output.matchAll(COMMIT), ([, branch = '', hash = '', subject = '']) => ({
    hash,
    subject: subject.trim(),
    ...(branch !== 'detached' && { branch }),
  }));
  if (printed.length > 0) return printed;
  // A quiet commit shows only in a log after it, under the subject that the command gave.
  const [, hash, subject = ''] = (/\s(?:-q|--quiet)/.test(command) && LOGGED.exec(output)) || [];
  return hash && command.includes(subject.trim()) ? [{ hash, subject: subject.trim() }] : [];
}

function pullRequestsIn({ kind, detail }: Call, output: string): PullRequest[] {
  if (/(?:pull|merge) request .{0,300}already exists/i.test(output)) return [];
  const found = Array.from(output.matchAll(PULL_REQUEST))
    // A command prints the new address on a line of its own. A tool's answer has it first.
    .filter(
      ({ index }) =>
        kind !== 'command' || /(?:^|\n|remote:) *$/.test(output.slice(Math.max(0, index - 20), index)),
    )
    .filter(([url]) => !detail.includes(url) && !url.includes('//api.'))
    .map(([url, number]) => [url, { number: Number(number), url }] as const);
  return [...new Map(kind === 'command' ? found : found.slice(0, 1)).values()];
}
