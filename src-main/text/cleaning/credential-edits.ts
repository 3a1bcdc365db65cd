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
const SED = /\bsed +(?:"[^"\n]*"|'[^'\n]*'|[^"';&|\n])+/g;
const IN_PLACE = / (?:-[a-zA-Z]*i|--in-place)/;
const SUBSTITUTION = /(["'])s\W.*?\1|(?<= )s\/\S+/g;

/** A command can edit a credential file too. What it puts there is left out, whether or not it looks like a secret. */
export function withoutCredentialEdits(command: string): string {
  const edited = withoutSubstitutions(command);
  return writesCredentialFile(edited) ? withoutPrinted(withoutFed(edited)) : edited;
}

function writesCredentialFile(command: string): boolean {
  return command.matchAll(TARGETS).some(([, file = '']) => isCredentialFile(file));
}

/** `sed -i 's/…/…/' .env` */
function withoutSubstitutions(command: string): string {
  return command.replace(SED, (sed) =>
    IN_PLACE.test(sed) && namesCredentialFile(sed)
      ? sed.replace(SUBSTITUTION, (_, quote = '') => quote + SECRET_MARK + quote)
      : sed,
  );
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
