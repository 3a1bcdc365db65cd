import { SECRET_MARK } from '#shared/model.ts';
import { isCredentialFile, namesCredentialFile } from './credential-files.ts';

/** It may begin with a part that has spaces, as `"$HOME/My App"/.env` does. */
const FILE = String.raw`(?:\\?"[^"\n]{1,300}"|'[^'\n]{1,300}'|\$\([^()\n]{1,300}\)|["'])?(?:\\ |[^\s"'<>|;&()]){0,300}`;
/** A redirection or `tee`, which captures the file. The arrows of code are neither. */
const TARGET = String.raw`(?:(?<!-| =)>[>|]?|\btee(?: +-+\w+)* ) *(?=(${FILE}))`;
const TARGETS = new RegExp(TARGET, 'g');
/** Captures the pipes and redirections that follow, up to the next command. */
const ONWARDS = String.raw`(?=((?:&?>|\|(?!\|))(?:>&|\\\n|\|(?!\|)|[^;&|\n]){1,400}))`;
const QUOTED = String.raw`"(?:\\[^]|[^"\\])*"|'[^']*'`;
/** They end before the next `echo`, so that a row of those is not read again from each. */
const ARGUMENTS = String.raw`(?:${QUOTED}|\\[^]|(?!\b(?:echo|printf) )[^"'\\;&|>\n])+`;
const PRINTING = new RegExp(String.raw`\b(echo|printf) ${ARGUMENTS}`, 'g');
const PRINTING_ONWARDS = new RegExp(PRINTING.source + ONWARDS, 'g');
/** Of `{ …; }`, `( … )`, a loop or a condition. Not of a `$(…)` with nothing nested. */
const GROUP_END = new RegExp(
  String.raw`(?:(?<=[;\s])(?:\}|done|fi)|\)(?<!\$\([^()]{0,300}\))) *(?:\| *(?:sudo )?)?${TARGET}`,
  'g',
);
const POWERSHELL_WRITING = /\b(?:Set-Content|Add-Content|Out-File)\b([^;|\n]*)/gi;
const STRINGS = new RegExp(QUOTED, 'g');
/** Captures the word that ends the document. */
const HERE_DOCUMENT = /(?<!<)<<-? *\\?["']?(\w[\w-]*)/;
const HERE_STRING = new RegExp(String.raw`<<< *(?:${QUOTED}|[^\s;&|>]+)`, 'g');
/** Inside the quotes of `sh -c` or `ssh`. */
const QUOTED_WITHIN = String.raw`\\"[^"]*\\"`;
/** The arguments of `sed` or `perl`. */
const STREAM_EDITOR = new RegExp(
  String.raw`(?<=\b(?:g?sed|perl) )(?:${QUOTED}|${QUOTED_WITHIN}|\\[^]|[^"'\\;&|\n])+`,
  'g',
);
const IN_PLACE = /^(?:-(?![IM])\w*i|--in-place)/;
const REDIRECTION = /^\d?>[\w./>-]*$/;
const ARGUMENT = new RegExp(String.raw`(?:${QUOTED}|${QUOTED_WITHIN}|\\.|[^\s"'\\])+`, 'g');
/** An option with its ending for a backup, or the empty ending that macOS wants. */
const OPTION = /^(?:-[\w.-]+|--in-place=\S+|''|"")$/;
const PATH = /^(?:[^\s=]+|"[^"=]+"|'[^'=]+')$/;
const BEFORE_SCRIPT = /^-\w*e$/;

/** A command can edit a credential file too. What it puts there is left out, whether or not it looks like a secret. */
export function withoutCredentialEdits(command: string): string {
  const edited = withoutCmdletValues(withoutScripts(command));
  return writesCredentialFile(edited) ? withoutPrinted(withoutGrouped(withoutFed(edited))) : edited;
}

function writesCredentialFile(command: string): boolean {
  return command.matchAll(TARGETS).some(([, file = '']) => isCredentialPath(file));
}

function isCredentialPath(word: string): boolean {
  return isCredentialFile(word.replace(/\\?["']|\*$/g, ''));
}

/** `sed -i '…' .env` and `sed '…' template > .env`, whether the script replaces, appends or inserts. */
function withoutScripts(command: string): string {
  return command.replace(STREAM_EDITOR, (all) => {
    const words = all.match(ARGUMENT) ?? [];
    const files = filesAmong(words);
    const isEditedInPlace = words.some((word) => IN_PLACE.test(word)) && files.some(isOrHoldsCredentialPath);
    const redirection = words.findIndex((word) => word.startsWith('>'));
    const isRedirected = redirection > 0 && writesCredentialFile(words.slice(redirection).join(' '));
    if (!isEditedInPlace && !isRedirected) return all;
    const named = new Set(files.filter((file) => PATH.test(file) && isCredentialPath(file)));
    return all.replace(ARGUMENT, (word) =>
      named.has(word) || OPTION.test(word) || REDIRECTION.test(word) ? word : `'${SECRET_MARK}'`,
    );
  });
}

/** The first operand is a script, which may well mention `event.key`. So is each that follows `-e`. */
function filesAmong(words: string[]): string[] {
  const operands = words.flatMap((word, index) =>
    OPTION.test(word) ? [] : { word, isScript: BEFORE_SCRIPT.test(words[index - 1] ?? '') },
  );
  // Inside the single quotes of `ssh`, the script and its file read as one word.
  if (operands.length === 1) return words.filter((word) => word.includes(String.raw`'\''`));
  return operands.slice(1).flatMap(({ word, isScript }) => (isScript ? [] : word));
}

/** A closing quote or bracket joins a path to what follows it. */
const isOrHoldsCredentialPath = (word: string) => isCredentialPath(word) || namesCredentialFile(word);

/** `Set-Content .env "…"` and `"…" | Out-File .env`. The value may come by a variable, so every string goes. */
function withoutCmdletValues(command: string): string {
  if (!command.matchAll(POWERSHELL_WRITING).some(([, rest = '']) => namesCredentialFile(rest)))
    return command;
  return command.replace(STRINGS, (string) => (isCredentialPath(string) ? string : `'${SECRET_MARK}'`));
}

/** `echo … > .env`, also by way of other programs. */
function withoutPrinted(command: string): string {
  return command.replace(PRINTING_ONWARDS, (all, program: string, onwards: string) =>
    writesCredentialFile(onwards) ? `${program} ${SECRET_MARK} ` : all,
  );
}

/** `{ echo …; echo …; } > .env`. Where the group begins is not known, so all that is printed before its end goes. */
function withoutGrouped(command: string): string {
  const ends = command.matchAll(GROUP_END).filter(([, file = '']) => isCredentialPath(file));
  const end = ends.reduce((_, { index }) => index, 0);
  const group = command
    .slice(0, end)
    .replace(PRINTING, (all, program: string) => `${program} ${SECRET_MARK}${all.endsWith(' ') ? ' ' : ''}`);
  return group + command.slice(end);
}

/** `cat > .env <<END` with the lines that follow, and `cat > .env <<< …` */
function withoutFed(command: string): string {
  const kept: string[] = [];
  let documentEnd: string | undefined;
  for (const line of command.split('\n')) {
    // A quote closes the script of `sh -c` or `ssh`.
    if (documentEnd && line.trim().replace(/["']$/, '') !== documentEnd) {
      if (kept.at(-1) !== SECRET_MARK) kept.push(SECRET_MARK);
      continue;
    }
    const isWriting = writesCredentialFile(line);
    documentEnd = isWriting ? HERE_DOCUMENT.exec(line)?.[1] : undefined;
    kept.push(isWriting ? line.replace(HERE_STRING, `<<< '${SECRET_MARK}'`) : line);
  }
  return kept.join('\n');
}
