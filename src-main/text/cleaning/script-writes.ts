// Other languages than Bash are not parsed. A script that writes a credential file is left out whole.
import { credentialFilesIn } from './credential-files.ts';

interface Language {
  statement: RegExp;
  writing: RegExp;
  /** What can name a file. */
  naming: RegExp;
}

const POWERSHELL: Language = {
  statement: /(?:"[^"]*"|'[^']*'|`\n|[^;|\n])+/g,
  // What goes into `.gitignore` is the name alone.
  writing:
    /\b(?:(?:Set|Add)-Content|Out-File|Tee-Object|New-Item) (?![^;|\n]{0,20}\.\w+ignore\b)|::(?:Write|Append)All/i,
  naming: /.+/gs,
};

/** Python, JavaScript, Ruby, PHP, Perl and awk. */
const INTERPRETED: Language = {
  statement: /(?:[(,]\s*\n|[^;\n])+/g,
  writing:
    /\b(?:write_(?:text|bytes)|(?:write|append)\w*File\w*|createWriteStream|(?:File|IO|Bun)\.write|set_key|file_put_contents)\(|(?:,|\.open\(|mode *=) *\\?["'](?:[wax][bt+]*|>>?)\\?["']|\bprintf?\b[^>]{0,500}>>? *\\?"/,
  // Only a string: `event.key` is no file.
  naming: /["'`][^"'`\s]+["'`]/g,
};

const VARIABLE =
  /^\s*(?:(?:const|let|var|my) +)?\$?(\w+)(?:: *\w+)? *=|\bfor(?:each)? \(?(?:const |\$)?(\w+) (?:in|of) /;
/** A variable that is set so holds what is in a file, or a text that mentions it. */
const READING = /(?:read\w*|replace|load\w*|values|parse|open|sub)\(|Get-Content/i;
/** The arrows of code are none. */
const REDIRECTION = /(?<![-=>])>[>! ]*(?:"[^"\n]*"|\S+)|\b(?:tee|sed +-\w*i)\b.*/g;

/** The credential file that PowerShell writes here. */
export function fileOfCmdlet(script: string): string | undefined {
  return fileWritten(script, POWERSHELL);
}

/** Likewise for an interpreter. */
export function fileOfScript(script: string): string | undefined {
  return fileWritten(script, INTERPRETED);
}

/** Likewise for a command that is no Bash from some point on, going by what all shells have in common. */
export function fileOfForeignCommand(command: string, from: number): string | undefined {
  if (from > command.length) return undefined;
  const redirected = command.slice(from).match(REDIRECTION)?.flatMap(credentialFilesIn)[0];
  return redirected ?? fileWritten(command, { ...POWERSHELL, writing: /> *\$/ }) ?? fileOfScript(command);
}

function fileWritten(script: string, language: Language): string | undefined {
  const variables = new Map<string, string>();
  for (const [statement] of language.writing.test(script) ? script.matchAll(language.statement) : []) {
    const named = statement.match(language.naming)?.flatMap(credentialFilesIn)[0];
    const file = named ?? statement.match(/\w+/g)?.flatMap((word) => variables.get(word) ?? [])[0];
    if (!file) continue;
    if (language.writing.test(statement)) return file;
    const [, assigned, looping] = VARIABLE.exec(statement) ?? [];
    if (!READING.test(statement)) variables.set(assigned ?? looping ?? '', file);
  }
  return undefined;
}
