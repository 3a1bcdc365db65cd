export const HIDDEN_FLAG = '--hidden';

/** A freedesktop.org entry that runs this command at login. */
export function autostartEntry(command: string[]): string {
  return [
    '[Desktop Entry]',
    'Type=Application',
    'Name=Afterword',
    `Exec=${command.map(quote).join(' ')}`,
    '',
  ].join('\n');
}

// The format unescapes twice: first as a string value, then as a quoted argument.
function quote(argument: string): string {
  const quoted = `"${argument.replace(/["`$\\]/g, '\\$&')}"`;
  return quoted.replaceAll('\\', '\\\\').replaceAll('\n', '\\n').replaceAll('%', '%%');
}
