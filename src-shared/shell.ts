export type Shell = 'posix' | 'fish' | 'powershell' | 'cmd';

export type CommandLine = [file: string, ...args: string[]];

const QUOTERS: Record<Shell, (word: string) => string> = {
  posix: (word) => `'${word.replaceAll("'", String.raw`'\''`)}'`,
  fish: (word) => `'${word.replace(/['\\]/g, '\\$&')}'`,
  // PowerShell also ends a string at a typographic quote.
  powershell: (word) => `'${word.replace(/['‘’‚‛]/g, '$&$&')}'`,
  // A typed line has no escape for %, except outside quotes.
  cmd: (word) => `"${word.replaceAll('"', '""').replaceAll('%', '"^%"')}"`,
};

/** One argument, written so that the shell passes it on unchanged. */
export function quote(word: string, shell: Shell = 'posix'): string {
  return /^[\w./:-]+$/.test(word) ? word : QUOTERS[shell](word);
}
