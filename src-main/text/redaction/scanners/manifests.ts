import { endOf } from '../patterns.ts';
import { readValue } from '../reading.ts';
import { Bar, isSecret } from '../values.ts';
import type { Report } from './scanner.ts';

const IS_SECRET = /\bkind: Secret\b/;
const DOCUMENT_START = /(?=\bapiVersion: )/;
/** Its entries are the lines that begin like its own, and are indented further. */
const DATA = /^([ +>-]{0,40})(?:data|stringData):\r?\n((?:\1 .*(?:\r?\n|$)){1,200})/gm;
const ENTRY = /^[ +>-]{1,60}([\w.-]{1,100}): +/gm;
const HARMLESS_NAME = /(?:user|name|host|port|namespace|\.crt|\.pub|id)$/i;

/** The values of a Kubernetes Secret, whatever their names. */
export function scanManifests(text: string, report: Report): void {
  if (!text.includes(': Secret')) return;
  let offset = 0;
  for (const document of text.split(DOCUMENT_START)) {
    for (const data of IS_SECRET.test(document) ? document.matchAll(DATA) : []) {
      const entries = data[2] ?? '';
      for (const entry of entries.matchAll(ENTRY)) {
        const value = readValue(text, offset + endOf(data) - entries.length + endOf(entry));
        if (HARMLESS_NAME.test(entry[1] ?? '') || !isSecret(value, Bar.random)) continue;
        report(value.start, value.end, 'Kubernetes secret');
      }
    }
    offset += document.length;
  }
}
