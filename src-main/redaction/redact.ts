const SECRET_MARK = '[secret removed]';

/** Raised whenever the rules improve, so that stored chats are redacted again. */
export const REDACTION_VERSION: number = 1;

const RULES: [kind: string, pattern: RegExp][] = [
  ['Private key', /(?<=-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----\s)[\w+/=\r\n]{40,20000}/g],
  ['GitHub token', /\b(?:gh[pousr]_|github_pat_)\w{30,255}/g],
  ['API key', /\b(?:sk-|sk_live_|xox[bp]-|AIza|AKIA)(?=[\w-]{0,40}\d)[\w-]{16,255}/g],
  ['Password in an address', /(?<=:\/\/[\w.-]{0,64}:)[^\s@/$[]{6,255}(?=@)/g],
  ['Secret', /(?<=(?:KEY|TOKEN|SECRET|PASSWORD)=)[\w+/=-]{12,4096}/g],
];

/** Replaces each credential with a mark, and names the kind of each one removed. */
export function redact(text: string): { text: string; kinds: string[] } {
  const kinds: string[] = [];
  for (const [kind, pattern] of RULES) {
    text = text.replace(pattern, () => {
      kinds.push(kind);
      return SECRET_MARK;
    });
  }
  return { text, kinds };
}
