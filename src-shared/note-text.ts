const FRONT_MATTER = /^---[ \t]*\n(.*?)\n---[ \t]*(?:\n|$)/s;

/** Claude Code opens a note with YAML that a model wrote, so it is often invalid and is read by lines. */
export function splitNote(text: string): { description?: string; originSessionId?: string; body: string } {
  const [whole = '', fields = ''] = FRONT_MATTER.exec(text) ?? [];
  const field = (name: string) => new RegExp(`^ *${name}: *(["']?)([^>|\\s].*)\\1$`, 'm').exec(fields)?.[2];
  return {
    description: field('description'),
    originSessionId: field('originSessionId'),
    // Codex opens its summary with the version of its format.
    body: text
      .slice(whole.length)
      .replace(/^v\d+\n/, '')
      .trim(),
  };
}
