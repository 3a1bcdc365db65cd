import { endOf, matchAt } from '../patterns.ts';
import { Bar, isSecret } from '../values.ts';
import type { Report } from './scanner.ts';

const COOKIE = /["'`]?([\w.[\]-]{1,100})=([^\s;"'`,\u2000-\uffff]*)(?:; ?)?/y;
const HARMLESS_NAME = /^(?:_ga|_gid|_gcl|_fbp|_hj|__utm|ajs_|path$|domain$|expires$)/i;

/** Reports the random values in a list of cookies, whatever their names. Returns where the list ends. */
export function scanCookies(text: string, offset: number, report: Report): number {
  let end = offset;
  for (let cookie; (cookie = matchAt(COOKIE, text, end)); end = endOf(cookie)) {
    const [whole, name = '', value = ''] = cookie;
    if (HARMLESS_NAME.test(name) || !isSecret({ text: value, quoted: false }, Bar.random)) continue;
    const start = cookie.index + whole.indexOf('=') + 1;
    report(start, start + value.length, 'Cookie');
  }
  return end;
}
