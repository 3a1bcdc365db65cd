// Other languages than Bash are not parsed. A script that writes a credential file is left out whole.
import { credentialFilesIn } from './credential-files.ts';

const CMDLET = /\b(?:(?:Set|Add)-Content|Out-File|Tee-Object|New-Item)\b|::(?:Write|Append)All/i;
/** Of Python, JavaScript, Ruby, PHP and Perl, and the redirection of awk. */
const WRITING_CALL =
  /\b(?:write|append|set_key\b|file_put_contents\b)[\w.]*\(|[(,=] *["'](?:[wax][bt+]*|>>?)["']|\bprintf?\b[^>]{0,500}>/i;
/** The arrows of code are none. */
const REDIRECTION = /(?<![-=])>[> ]*(?:"[^"\n]*"|\S+)|\b(?:tee|sed +-\w*i)\b.*/g;
const STRING = /["'`][^"'`\s]+["'`]/g;
/** A line, with those that it leaves open. */
const STATEMENT = /(?:[(,|`]\s*\n|[^;\n])+/g;
const ASSIGNED = /^\s*(?:(?:const|let|var|my) +)?\$?(\w+) *=/;

/** The credential file that PowerShell writes here. */
export function fileOfCmdlet(script: string): string | undefined {
  return CMDLET.test(script) ? fileWritten(script, CMDLET, credentialFilesIn) : undefined;
}

/** Likewise for an interpreter, to which only a string can name a file: `event.key` does not. */
export function fileOfScript(script: string): string | undefined {
  const stringsIn = (statement: string) => (statement.match(STRING) ?? []).flatMap(credentialFilesIn);
  return fileWritten(script, WRITING_CALL, stringsIn);
}

/** Likewise for another shell, going by what all of them have in common. */
export function fileRedirectedTo(script: string): string | undefined {
  return script.match(REDIRECTION)?.flatMap(credentialFilesIn)[0];
}

function fileWritten(script: string, writing: RegExp, filesIn: (statement: string) => string[]) {
  const variables = new Map<string, string>();
  for (const [statement] of script.matchAll(STATEMENT)) {
    const words = variables.size > 0 ? (statement.match(/\w+/g) ?? []) : [];
    const file = filesIn(statement)[0] ?? words.flatMap((word) => variables.get(word) ?? [])[0];
    if (file && writing.test(statement)) return file;
    const variable = ASSIGNED.exec(statement)?.[1];
    if (file && variable) variables.set(variable, file);
  }
  return undefined;
}
