/** Where each provider usually listens, and the context that it can be trusted to have. */
export const PROVIDERS = {
  ollama: { name: 'Ollama', address: 'http://127.0.0.1:11434/v1', contextTokens: 4_096 },
  'lm-studio': { name: 'LM Studio', address: 'http://127.0.0.1:1234/v1', contextTokens: 4_096 },
  'llama.cpp': { name: 'llama.cpp', address: 'http://127.0.0.1:8080/v1', contextTokens: 4_096 },
  'openai-compatible': { name: 'OpenAI-compatible', address: '', contextTokens: 32_000 },
  anthropic: { name: 'Anthropic', address: 'https://api.anthropic.com/v1', contextTokens: 200_000 },
} as const;
export type ProviderKind = keyof typeof PROVIDERS;
export const PROVIDER_KINDS = Object.keys(PROVIDERS) as [ProviderKind, ...ProviderKind[]];

export const QUESTION_CHARACTERS = 8_000;

export const WHAT_IS_SENT = [
  'Your question, and the earlier turns of its conversation.',
  'Passages of your chats and notes that match it, or that the model looks up, with their dates and project names.',
  'Nothing from a private project, unless you ask about that project or one of its chats.',
  'Secrets are removed first. Deleting a message here cannot take back what was sent.',
];

/** Completes the sentence "This goes to …". */
export function recipientAt(address: string): string {
  const [, protocol, host = ''] = /^(https?):\/\/([^/]+)/.exec(address.toLowerCase()) ?? [];
  if (/^(?:localhost|127(?:\.\d+){3}|\[::1\])(?::\d+)?$/.test(host)) return `${host} on this computer`;
  return protocol === 'http' ? `${host}, unencrypted` : host || 'the address above';
}

/** Code comes first, so that an index in it is not taken for a citation. Unclosed code runs on, as it does while streaming. */
const CODE_OR_CITATIONS = /```[^]*?(?:```|$)|`[^`\n]*`?|(?<![\w\]])((?:\[\d{1,4}(?:, ?\d{1,4})*\])+)/g;

/** Rewrites each citation, in any of the forms `[1]`, `[1][2]` and `[1, 2]`. */
export function mapCitations(text: string, rewrite: (number: number) => string): string {
  return text.replace(CODE_OR_CITATIONS, (whole, citations?: string) =>
    citations ? (citations.match(/\d+/g) ?? []).map((digits) => rewrite(Number(digits))).join('') : whole,
  );
}
