import { forEachChild, parse } from 'unbash';
import type { Command, SyntaxNode } from 'unbash';

const POWERSHELL = /^(?:\$[\w:]+ ?=|@["'])/;

/** Without its quotes. A backslash stays, as it may be that of a Windows path. */
export const bare = ({ text }: { text: string }) => text.replace(/["']/g, '');

export const wordsOf = ({ name, args }: Command) => (name ? [name, ...args] : []);

/** The program that a word would run. Any word may, as in `sudo tee` or `xargs sed`. */
export const programOf = (word: { text: string }) => bare(word).replace(/^.*\/|\d(?:\.\d+)?$|\.exe$/gs, '');

/** What a document or a quoted phrase says, which may be a script of its own. */
export function textWithin(node: SyntaxNode): string | undefined {
  if (node.type === 'HereDocBody') return node.text;
  return node.type === 'Word' && node.value !== node.text && /[\s(>]/.test(node.value)
    ? node.value
    : undefined;
}

/** A parsed command line, down to the texts within it. */
export class ShellTree {
  /** Each comes after its parent. */
  readonly nodes: SyntaxNode[];
  readonly #parents = new Map<SyntaxNode, SyntaxNode>();
  readonly #programs = new Map<SyntaxNode, string[]>();

  constructor(command: string) {
    this.nodes = [parse(command)];
    for (const node of this.nodes) {
      // The positions of a script with a source of its own are not those of the command.
      if (textWithin(node) !== undefined || (node.type === 'Script' && node.source)) continue;
      forEachChild(node, (child) => {
        this.nodes.push(child);
        this.#parents.set(child, node);
      });
    }
  }

  /** Where it stops being Bash: at an error, or at an assignment or a here-string of PowerShell. */
  get understoodUpTo(): number {
    const stops = this.nodes.flatMap((node): { pos: number }[] => {
      if (node.type === 'Script') return node.errors?.slice(0, 1) ?? [];
      return node.type === 'Command' && POWERSHELL.test(`${node.name?.text} ${node.args[0]?.text}`)
        ? [node]
        : [];
    });
    return stops.reduce((first, { pos }) => Math.min(first, pos), Infinity);
  }

  parentOf(node: SyntaxNode): SyntaxNode | undefined {
    return this.#parents.get(node);
  }

  /** Whether the pipeline or lone command around a node may run such a program. */
  isRunBy(node: SyntaxNode, runner: RegExp): boolean {
    const parent = this.parentOf(node);
    const isWhole = node.type === 'Pipeline' || (node.type === 'Command' && parent?.type !== 'Pipeline');
    if (parent && !isWhole) return this.isRunBy(parent, runner);
    const stages = node.type === 'Pipeline' ? node.commands : [node];
    const programs = this.#programs.get(node) ?? [...new Set(stages.flatMap(runnersOf))];
    this.#programs.set(node, programs);
    return programs.some((program) => runner.test(program));
  }

  /** The earlier stages of pipelines, and the documents, that these nodes get their input from. */
  inputsOf(readers: readonly SyntaxNode[]): SyntaxNode[] {
    const reading = new Set(readers);
    for (const node of reading) reading.add(this.parentOf(node) ?? node);
    return [...reading].flatMap((node): readonly SyntaxNode[] => {
      if (node.type === 'Pipeline')
        return node.commands.slice(
          0,
          node.commands.findLastIndex((stage) => reading.has(stage)),
        );
      return 'redirects' in node
        ? node.redirects.filter((each) => each.type !== 'Redirect' && !reading.has(each))
        : [];
    });
  }

  /** These nodes, and all that they consist of. */
  within(roots: readonly SyntaxNode[]): SyntaxNode[] {
    const found = new Set(roots);
    for (const node of this.nodes) if (found.has(this.parentOf(node) ?? node)) found.add(node);
    return [...found];
  }
}

/** What is saved as a script is there to be run. */
function runnersOf(command: SyntaxNode): string[] {
  if (command.type !== 'Command') return [];
  const saved = command.redirects.flatMap(
    (each) => (each.type === 'Redirect' && each.target?.value.match(/(?<=\.)(?:sh|py)$/)) || [],
  );
  return [...wordsOf(command).map(programOf), ...saved];
}
