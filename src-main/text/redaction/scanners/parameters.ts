import { endOf, matchAt } from '../patterns.ts';
import { Bar, isSecret } from '../values.ts';
import type { Report } from './scanner.ts';

const PARAMETER = /(["'`]?([\w.[\]-]{1,100})="?)([^\s;"'`,\u2000-\uffff]*)"?(?:[;,] ?)?/y;
const HARMLESS_NAME = /^(?:_ga|_gid|_gcl|_fbp|_hj|__utm|ajs_|path$|domain$|expires$|credential$)|nonce$/i;

/**
 * Reports the random values in the `name=value` list of a cookie or authorization header, whatever their
 * names. Returns where the list ends.
 */
export function scanParameters(text: string, offset: number, kind: string, report: Report): number {
  let end = offset;
  for (let parameter; (parameter = matchAt(PARAMETER, text, end)); end = endOf(parameter)) {
    const [, lead = '', name = '', value = ''] = parameter;
    if (HARMLESS_NAME.test(name) || !isSecret({ text: value, quoted: false }, Bar.random)) continue;
    const start = parameter.index + lead.length;
    report(start, start + value.length, kind);
  }
  return end;
}
