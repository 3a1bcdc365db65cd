import { isDeepStrictEqual } from 'node:util';
import { parse, stringify, TomlError } from 'smol-toml';
import { asObject } from '../reading/json.ts';
import { cannotEdit } from '../settings/draft.ts';
import type { Draft } from '../settings/draft.ts';

type Path = readonly string[];

/** `config.toml`, edited a whole table at a time and by lines, so that all else stays as the user wrote it. */
export class ConfigFile {
  readonly name: string;
  readonly #draft: Draft;
  readonly #newline: string;
  #lines: string[];
  #value: object;

  constructor(draft: Draft, name: string) {
    const text = draft.read(name);
    this.name = name;
    this.#draft = draft;
    this.#newline = text.includes('\r\n') ? '\r\n' : '\n';
    this.#lines = text.split('\n');
    this.#value = this.#parse(text, 'is not valid TOML');
  }

  get(path: Path): unknown {
    return structuredClone(path.reduce<unknown>((table, key) => asObject(table)[key], this.#value));
  }

  addTable(path: Path, table: object): void {
    const nested = path.reduceRight((inner, key) => ({ [key]: inner }), table);
    const text = this.#lines.join('\n');
    const lines = stringify(nested).trim().replaceAll('\n', this.#newline);
    const gap = this.#newline;
    // The file ends as it did before, with a newline or without, so that removal restores it.
    const added = text === '' ? lines + gap : text.endsWith('\n') ? gap + lines + gap : gap + gap + lines;
    this.#update(text + added);
  }

  /** Removes a table and those inside it. Comments after its last value belong to what follows, and stay. */
  removeTable(path: Path): void {
    if (this.get(path) === undefined) return;
    const lines = this.#lines;
    const headers = lines.flatMap((line, at) => (tableOf(line) ? [at] : []));
    for (const [order, at] of [...headers.entries()].reverse()) {
      if (!isDeepStrictEqual(tableOf(lines[at] ?? '')?.slice(0, path.length), path)) continue;
      const body = lines.slice(at, headers[order + 1]);
      const end = at + body.findLastIndex((line) => /^\s*[^\s#]/.test(line)) + 1;
      const start = lines[at - 1]?.trim() === '' ? at - 1 : at;
      lines.fill(REMOVED, start, end);
    }
    this.#update(
      lines
        .filter((line) => line !== REMOVED)
        .join('\n')
        .replace(/\r$/, ''),
    );
    if (this.get(path) !== undefined)
      throw cannotEdit(this.name, `has ${path.join('.')} inline; remove it by hand`);
  }

  renameTable(path: Path, to: string): void {
    const header = `[${[...path.slice(0, -1), JSON.stringify(to)].join('.')}]`;
    const renamed = (line: string) =>
      isDeepStrictEqual(tableOf(line), path) ? line.replace(/\[.*\]/, () => header) : line;
    this.#update(this.#lines.map(renamed).join('\n'));
  }

  #update(text: string): void {
    this.#value = this.#parse(text, 'has inline tables that Afterword cannot add to');
    this.#lines = text.split('\n');
    this.#draft.write(this.name, text.trim() === '' && this.name in this.#draft.blanks ? '' : text);
  }

  #parse(text: string, fault: string): object {
    try {
      return parse(text.replace(/^\uFEFF/, ''), { integersAsBigInt: 'asNeeded' });
    } catch (error) {
      // Its own message quotes the file, which may hold keys.
      throw error instanceof TomlError ? cannotEdit(this.name, `${fault} at line ${error.line}`) : error;
    }
  }
}

/** No line holds a line break. */
const REMOVED = '\n';

/** The path of the table that a line opens, in whichever way its keys are quoted. */
function tableOf(line: string): string[] | undefined {
  if (!line.trimStart().startsWith('[')) return undefined;
  try {
    const path: string[] = [];
    let entry = Object.entries<unknown>(parse(line.trim()))[0];
    for (; entry; entry = Object.entries(asObject(entry[1]))[0]) path.push(entry[0]);
    return path;
  } catch {
    return undefined; // A line of a list or of a long string.
  }
}
