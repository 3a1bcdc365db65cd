import { SECRET_MARK } from '#shared/model.ts';
import { isCredentialFile, namesCredentialFile } from './credential-files.ts';

/** A redirection or `tee`, which captures the file. */
const TARGET = String.raw`(?:>>?|\btee(?: +-+\w+)* ) *["']?([^\s"'<>|;&()]+)`;
const TARGETS = new RegExp(TARGET, 'g');
const QUOTED = String.raw`"(?:\\[^]|[^"\\])*"|'[^']*'`;
/** They end before the next `echo`, so that a row of those is not read again from each. */
const ARGUMENTS = String.raw`(?:${QUOTED}|\\[^]|(?!\b(?:echo|printf) )[^"'\\;&|>\n])+`;
const PRINTING = new RegExp(String.raw`\b(echo|printf) ${ARGUMENTS}(?=(?:\| *(?:sudo )?)?${TARGET})`, 'g');
/** Captures the word that ends the document. */
const HERE_DOCUMENT = /(?<!<)<<-? *\\?["']?(\w+)/;
const HERE_STRING = new RegExp(String.raw`<<< *(?:${QUOTED}|[^\s;&|>]+)`, 'g');
/** Inside the quotes of `sh -c` or `ssh`. */
const QUOTED_WITHIN = String.raw`\\"[^"]*\\"`;
/** The arguments of `sed` or `perl`. */
const STREAM_EDITOR = new RegExp(
  String.raw`(?<=\b(?:sed|perl) )(?:${QUOTED}|${QUOTED_WITHIN}|\\[^]|[^"'\\;&|\n])+`,
  'g',
);
const IN_PLACE = /(?:^| )(?:-\w*i|--in-place)/;
const ARGUMENT = new RegExp(String.raw`(?:${QUOTED}|${QUOTED_WITHIN}|\\.|[^\s"'\\])+`, 'g');
/** An option with its ending for a backup, or the empty ending that macOS wants. */
const OPTION = /^(?:-[\w.-]+|--in-place=\S+|''|"")$/;
const PATH = /^["']?([^\s"'=]+)["']?$/;

/** A command can edit a credential file too. What it puts there is left out, whether or not it looks like a secret. */
export function withoutCredentialEdits(command: string): string {
  const edited = withoutScripts(command);
  return writesCredentialFile(edited) ? withoutPrinted(withoutFed(edited)) : edited;
}

function writesCredentialFile(command: string): boolean {
  return command.matchAll(TARGETS).some(([, file = '']) => isCredentialFile(file));
}

/** `sed -i '…' .env`, whether its script replaces, appends or inserts. */
function withoutScripts(command: string): string {
  return command.replace(STREAM_EDITOR, (all) =>
    IN_PLACE.test(all) && namesCredentialFile(all) ? all.replace(ARGUMENT, unlessScript) : all,
  );
}

function unlessScript(argument: string): string {
  const file = PATH.exec(argument)?.[1];
  return OPTION.test(argument) || (file && isCredentialFile(file)) ? argument : `'${SECRET_MARK}'`;
}

/** `echo … > .env` */
function withoutPrinted(command: string): string {
  return command.replace(PRINTING, (all, program: string, file: string) =>
    isCredentialFile(file) ? `${program} ${SECRET_MARK} ` : all,
  );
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
