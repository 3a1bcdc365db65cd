import { createScanner, getNodeValue, parseTree } from 'jsonc-parser';
import type { JSONPath, Node, ParseError, ParseOptions } from 'jsonc-parser';
import { cannotEdit } from './draft.ts';
import type { Draft } from './draft.ts';

/**
 * A JSON file that may have comments. Adding an entry only inserts text and removing it takes just that out again,
 * which the parser's own `modify` cannot promise: it reformats the neighbours.
 */
export class JsonFile {
  readonly name: string;
  readonly #draft: Draft;
  readonly #dialect: ParseOptions;
  #text: string;
  #root: Node;

  /** The dialect is what the agent itself accepts, so that a file which it would ignore is refused. */
  constructor(draft: Draft, name: string, dialect: ParseOptions = {}) {
    const text = draft.read(name);
    this.name = name;
    this.#draft = draft;
    this.#dialect = dialect;
    this.#text = text.trim() ? text : '{}\n';
    this.#root = this.#parse();
  }

  get(path: JSONPath): unknown {
    const node = nodeAt(this.#root, path);
    // The parser's objects have no prototype, which would make them differ from equal ones.
    return node && structuredClone(getNodeValue(node));
  }

  /** Adds a property, or an item if the path ends with a number. What is missing above it is created. */
  add(path: JSONPath, value: unknown): void {
    const [above, key = ''] = [path.slice(0, -1), path.at(-1)];
    const container = nodeAt(this.#root, above);
    const type = typeof key === 'number' ? 'array' : 'object';
    if (!container) return this.add(above, type === 'array' ? [value] : { [key]: value });
    if (container.type !== type)
      throw cannotEdit(this.name, `has a ${above.join('.')} that is not an ${type}`);
    if (this.#isBlank(container) && this.#draft.read(this.name).trim())
      this.#draft.blanks[this.#nameOf(above)] = this.#textOf(container);
    this.#update(this.#withEntry(container, type === 'array' ? '' : `${JSON.stringify(key)}: `, value));
  }

  replace(path: JSONPath, value: unknown): void {
    const node = nodeAt(this.#root, path);
    if (!node) return this.add(path, value);
    this.#update(splice(this.#text, node.offset, endOf(node), this.#format(value, this.#indentAt(node))));
  }

  /** Also removes the lists and objects that were created for this entry, if nothing else is in them. */
  remove(path: JSONPath): void {
    const node = nodeAt(this.#root, path);
    if (!node) return;
    this.#update(this.#withoutEntry(node.parent?.type === 'property' ? node.parent : node));

    const above = path.slice(0, -1);
    const container = nodeAt(this.#root, above);
    if (!container || !this.#isBlank(container)) return;
    const blank = this.#draft.blanks[this.#nameOf(above)];
    if (!blank && above.length > 0) return this.remove(above);
    this.#update(splice(this.#text, container.offset, endOf(container), blank ?? '{}'));
    // The user may have written a comment outside the braces.
    if (this.name in this.#draft.blanks && this.#text.trim() === '{}') this.#draft.write(this.name, '');
  }

  #withEntry(container: Node, label: string, value: unknown): string {
    const last = container.children?.at(-1);
    const close = endOf(container) - 1;
    const end = this.#text.slice(0, close).trimEnd().length;
    const comma = last && commaAfter(this.#text, last);
    if (last && !this.#textOf(container).includes('\n')) {
      const inline = ` ${label}${JSON.stringify(value)}`;
      const at = comma ? comma + 1 : endOf(last);
      return splice(this.#text, at, at, comma ? `${inline},` : `,${inline}`);
    }

    const outer = this.#indentAt(container);
    const indent = last ? this.#indentAt(last) : outer + this.#step;
    const entry = this.#newline + indent + label + this.#format(value, indent);
    if (this.#isBlank(container)) return splice(this.#text, end, close, entry + this.#newline + outer);
    if (comma) return splice(this.#text, end, end, `${entry},`);
    // The comma goes before a comment that follows the last entry, and the new entry after it.
    const text = splice(this.#text, end, end, entry);
    return last ? splice(text, endOf(last), endOf(last), ',') : text;
  }

  #withoutEntry(entry: Node): string {
    const start = this.#text.slice(0, entry.offset).trimEnd().length;
    const without = (text: string) => splice(text, start, endOf(entry), '');
    if (commaAfter(this.#text, entry)) return without(withoutCommaAfter(this.#text, entry));
    const previous = entry.parent?.children?.at(-2);
    return previous ? withoutCommaAfter(without(this.#text), previous) : without(this.#text);
  }

  #update(text: string): void {
    this.#text = text;
    this.#root = this.#parse();
    this.#draft.write(this.name, text);
  }

  #parse(): Node {
    const errors: ParseError[] = [];
    const root = parseTree(this.#text.replace(/^\uFEFF/, ' '), errors, this.#dialect);
    if (errors[0]) {
      const line = this.#text.slice(0, errors[0].offset).split('\n').length;
      throw cannotEdit(this.name, `is not valid JSON at line ${line}`);
    }
    if (root?.type !== 'object') throw cannotEdit(this.name, 'does not hold a JSON object');
    return root;
  }

  #format(value: unknown, indent: string): string {
    return JSON.stringify(value, null, this.#step).replaceAll('\n', this.#newline + indent);
  }

  get #newline(): string {
    return this.#text.includes('\r\n') ? '\r\n' : '\n';
  }

  get #step(): string {
    return /^[ \t]+(?=")/m.exec(this.#text)?.[0] ?? '  ';
  }

  #indentAt({ offset }: Node): string {
    return /^[ \t]*/.exec(this.#text.slice(this.#text.lastIndexOf('\n', offset) + 1))?.[0] ?? '';
  }

  #isBlank(container: Node): boolean {
    return this.#textOf(container).slice(1, -1).trim() === '';
  }

  #textOf(node: Node): string {
    return this.#text.slice(node.offset, endOf(node));
  }

  #nameOf(path: JSONPath): string {
    return `${this.name}#${path.join('.')}`;
  }
}

/** Of a key that is written twice, the agents use the last. The parser's own search would find the first. */
function nodeAt(node: Node | undefined, [key, ...below]: JSONPath): Node | undefined {
  if (!node || key === undefined) return node;
  if (typeof key === 'number') return nodeAt(node.type === 'array' ? node.children?.[key] : undefined, below);
  const properties = node.type === 'object' ? node.children : undefined;
  return nodeAt(properties?.findLast(({ children }) => children?.[0]?.value === key)?.children?.[1], below);
}

function endOf({ offset, length }: Node): number {
  return offset + length;
}

/** Where it is, if the next token is one. */
function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

function withoutCommaAfter(text: string, node: Node): string {
  const comma = commaAfter(text, node);
  return comma ? splice(text, comma, comma + 1, '') : text;
}

function splice(text: string, start: number, end: number, replacement: string): string {
  return text.slice(0, start) + replacement + text.slice(end);
}
