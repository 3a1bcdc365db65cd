import { LIMITS } from '#shared/model.ts';
import { credentialFilesIn } from '../../text/cleaning/credential-files.ts';
import { redact } from '../../text/redaction/redact.ts';
import { onlyLooks, printsFiles } from './commands.ts';

const TROUBLE =
  /(?:error|exception|fail(?:ed|ure|s|ing)?|fatal|panic(?:ked)?|abort(?:ed|ing)?|denied|refused|rejected|forbidden|unauthori[sz]ed|invalid|illegal|unknown|unexpected|unrecogni[sz]ed|undefined|unresolved|missing|conflict|killed|timeout|traceback|segmentation fault)s?\b|\b(?:cannot|can't|could ?n[o']t|unable to|not (?:found|permitted|allowed|defined)|no such|does ?n[o']t exist|already (?:exists|in use)|timed out|ERR!|assert(?:ion)?)|^\s*(?:E {2,}|not ok\b|[✗✘×✕❌●])|^\S+:\d+:\d+:|错误|失败|エラー|失敗|오류|실패|ошибка/i;
/** A test that passed may have any of those words in its name. */
const PASSED = /^\s*(?:[✓✔√]|ok\b|PASS\b|--- PASS|=== RUN)|(?:\bPASSED|\.\.\. ok)(?:\s+\[ *\d+%\])?$/;
/** A program begins a complaint with its name: "cat: x: No such file", "/bin/bash: line 1: …". */
const SPEAKER = /^(?:[\w./-]*\/)?\(?([\w-]+)\)?(?::\d+)? ?: /;
const SHELLS = ['sh', 'bash', 'zsh', 'fish', 'eval'];
/** "src/app.ts:12:…" or "app.py:  raise…" from a search, a line with its number, or a setting. */
const QUOTED_LINE =
  /^(?:\S*\.\w+[:-]|\s*)\d+(?:[:-](?!\d)|\t)|^[\w./-]*\.[a-z]+:(?! \S|\d)|^(?:export )?\w+ ?=/;
/** Lines that belong to the one before: frames of a stack, quoted code, what was expected. */
const GOES_ON = /^(?:\s+\S|\d+ +[|│]|[-+>] |Caused by|hint:|help:|note:)/;

const MOST_FOLLOWING = 8;
const LAST_LINES = 5;
/** Of a longer output, its two ends are looked at. */
const END_CHARACTERS = 100_000;

// oxlint-disable-next-line no-control-regex
const ESCAPES = /\x1b(?:\[[\d;?]*[A-Za-z]|\][^\x07\x1b\n]{0,500}(?:\x07|\x1b\\))|[\0-\x08\x0b\x0c\x0e-\x1f]/g;

/** The lines of a failed command's output that say what went wrong, in their order. */
export function errorLines(command: string, output: string): string {
  const shown = asOnScreen(output);
  const select = selectorFor(command);
  const lines = select(shown);
  // A line that is left out may be all that marks one that stays as a secret.
  const whole = redact(shown);
  if (whole.kinds.length === 0) return lines;
  const safe = select(whole.text);
  return redact(lines).text === safe ? lines : safe;
}

function asOnScreen(output: string): string {
  const isLong = output.length > 2 * END_CHARACTERS;
  const head = () => output.slice(0, output.lastIndexOf('\n', END_CHARACTERS) + 1);
  const tail = () => output.slice(output.indexOf('\n', output.length - END_CHARACTERS) + 1 || output.length);
  return (isLong ? head() + tail() : output)
    .replace(ESCAPES, '')
    .split('\n')
    .map((line) => line.trimEnd().split('\r').at(-1))
    .join('\n');
}

/** What a command has printed of a file is no part of its error, whatever words it has. */
function selectorFor(command: string): (output: string) => string {
  const [prints, isSensitive] = [printsFiles(command), credentialFilesIn(command).length > 0];
  const mayShowFile = prints || isSensitive;
  const isStrict = prints && (isSensitive || onlyLooks(command));
  const isComplaint = complaintTo(command);
  const hasForm = (line: string) => isComplaint(line) || (!isStrict && isMessage(line));
  const tells = (line: string) => TROUBLE.test(line) && !PASSED.test(line) && (!mayShowFile || hasForm(line));

  return (output) => {
    const lines = output.split('\n');
    const telling = lines.flatMap((line, index) => (tells(line) ? index : []));
    if (mayShowFile) return thoseThatFit(lines, telling);
    const last = lines.flatMap((line, index) => (line ? index : [])).slice(-LAST_LINES);
    // The first to go wrong is mostly the cause, and the last sums up.
    const [first, rest] = [telling.slice(0, 1), telling.slice(1)];
    const following = (indexes: number[]) => indexes.flatMap((index) => linesFollowing(lines, index));
    const order = [...first, ...telling.slice(-1), ...following(first), ...rest, ...following(rest)];
    return thoseThatFit(lines, order.length > 0 ? order : last);
  };
}

/** A file's lines can look like any message, but hardly begin with the name of a program that was run. */
function complaintTo(command: string): (line: string) => boolean {
  const programs = command.matchAll(/(?<=^|[;&|(]|\b(?:do|then|sudo|xargs|exec) ) *(?:\S*\/)?([\w-]+)/gm);
  const speakers = new Set([...SHELLS, ...programs.map(([, name]) => name)]);
  // These sign with no name, and mark what they quote.
  if (/\bgit |\brg -n/.test(command)) speakers.add('fatal').add('error');
  const mayThrow = !onlyLooks(command);
  return (line) =>
    speakers.has(SPEAKER.exec(line)?.[1]) || (mayThrow && /^\w*(?:Error|Exception): /.test(line));
}

/** Unlike a line of code or of a document. */
function isMessage(line: string): boolean {
  return (
    !QUOTED_LINE.test(line) && !/^[\s#*+-]|^\/[/*]|[;{,(]$/.test(line) && line.slice(0, 80).includes(':')
  );
}

function linesFollowing(lines: string[], index: number): number[] {
  const following: number[] = [];
  for (let next = index + 1; next <= index + MOST_FOLLOWING && GOES_ON.test(lines[next] ?? ''); next++)
    following.push(next);
  return following;
}

/** Takes whole lines in the order given, and each wording once. One that is too long alone is left to the cleaner. */
function thoseThatFit(lines: string[], order: number[]): string {
  const taken = new Map<string, number>();
  let room: number = LIMITS.errorCharacters;
  for (const index of order) {
    const line = lines[index] ?? '';
    if (line.length > room || taken.has(line)) continue;
    taken.set(line, index);
    room -= line.length + 1;
  }
  const indexes = taken.size > 0 ? [...taken.values()].sort((a, b) => a - b) : order.slice(0, 1);
  return indexes.map((index) => lines[index]).join('\n');
}
