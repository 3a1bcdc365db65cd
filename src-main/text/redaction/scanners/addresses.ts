import { endOf, matchAt } from '../patterns.ts';
import { readValue } from '../reading.ts';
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

  for (let match, at = 0; (match = matchAt(DRIVER_ADDRESS, text, at)); at = endOf(match)) {
    const password = match[1] ?? match[2] ?? '';
    if (isSecret({ text: password, quoted: true }, Bar.word)) {
      report(match.index - password.length, match.index, 'Password in an address');
    }
  }
}

/** `host:port:database:user:`. With any number for a port, a compiler's `file:line:…` would match. */
const PGPASS_LEAD = /:(?:\d\d?43\d|6543|\*):(?:[A-Za-z_][\w-]{0,62}|\*):[\w.@-]{1,63}:/y;
const PORT_STARTS = new Set('*123456789');

/** The lines of PostgreSQL's password file. */
export function scanPgpass(text: string, report: Report): void {
  for (let at = text.indexOf(':'); at >= 0; at = text.indexOf(':', at + 1)) {
    const lead = PORT_STARTS.has(text.charAt(at + 1)) && matchAt(PGPASS_LEAD, text, at);
    if (!lead) continue;
    const password = readValue(text, endOf(lead));
    if (isSecret(password, Bar.mixed)) report(password.start, password.end, 'Password');
    at = password.end - 1;
  }
}
