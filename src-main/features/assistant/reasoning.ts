const REASONING = /^<think>[^]*?(?:<\/think>\s*|(?![^]))/gm;

/** Some local servers pass a model's reasoning on as part of its reply. */
export function withoutReasoning(reply: string): string {
  return reply.replace(REASONING, '').trim();
}
