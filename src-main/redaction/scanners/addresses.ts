import { matchAt } from '../patterns.ts';
import { Bar, isSecret } from '../values.ts';
import type { Report } from './scanner.ts';

/** A password typed without escaping may hold `@`, `#` or `/`, so it runs to the last `@` before the host. */
const USER_AND_PASSWORD =
  /(:\/\/[^\s:/?#"'`]{0,128}:)(?!\d{1,5}[/?#,])([^\s"'`/]{1,2048}|[^\s"'`@]{1,128})@(?=[\w[$<{/])/y;
const TOKEN_AS_USER = /(:\/\/)([\w.~%-]{20,2048})(?::(?:x-oauth-basic)?)?@/y;
/** Go's MySQL driver and Oracle's tools take an address with no scheme. */
const DRIVER_ADDRESS =
  /@(?:(?=(?:tcp|unix)\()(?<=\w:([^\s:"'`]{1,128})@)|(?<=(?:thin:|sqlplus )\w{1,30}\/([^\s/]{1,64})@))/g;

/** Credentials before the `@` of an address. Those in its query are named values. */
export function scanAddresses(text: string, report: Report): void {
  if (!text.includes('@')) return;

  for (let at = text.indexOf('://'); at >= 0; at = text.indexOf('://', at + 1)) {
    const check = (pattern: RegExp, bar: Bar, kind: string) => {
      const [, lead = '', secret = ''] = matchAt(pattern, text, at) ?? [];
      const start = at + lead.length;
      if (isSecret({ text: secret, quoted: true }, bar)) report(start, start + secret.length, kind);
    };
    check(USER_AND_PASSWORD, Bar.word, 'Password in an address');
    check(TOKEN_AS_USER, Bar.random, 'Token in an address');
  }

  for (const match of text.matchAll(DRIVER_ADDRESS)) {
    const password = match[1] ?? match[2] ?? '';
    if (isSecret({ text: password, quoted: true }, Bar.word)) {
      report(match.index - password.length, match.index, 'Password in an address');
    }
  }
}
