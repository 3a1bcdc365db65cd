import type { SyntaxNode } from 'unbash';
import { SECRET_MARK } from '#shared/model.ts';
import { mayNameCredentialFile } from './credential-files.ts';
import { fileOfCmdlet, fileOfForeignCommand, fileOfScript } from './script-writes.ts';
import { ShellTree, textWithin } from './shell-tree.ts';
import { ShellWrites } from './shell-writes.ts';

const SHELL = /^(?:(?:ba|z|da|s)?sh|su|wsl)$/;
const INTERPRETER = /^(?:python|py|uv|node|tsx|deno|bun|ruby|php|perl|g?awk|\$PY\w*)$/;
/** What these are given in quotes is prose or a pattern. */
const QUOTING = /^(?:git|gh|grep|rg)$/;
const PATH = /^[a-z./~][\w./-]*$/i;
const OPTION = /^(?:-\w{1,3}(?:\.\w+)?|--[a-z-]+|''|"")$/;
/** To a shell, the mark itself would be two words. */
const MARK = SECRET_MARK.replace(' ', '_');
/** Of scripts in the quotes of others. */
const DEEPEST = 4;

type Replacements = Map<SyntaxNode, string>;

/** A command can edit a credential file too. What it puts there is left out, whether or not it looks like a secret. */
export function withoutCredentialEdits(command: string): string {
  try {
    return (
      cleanedIfWriting(command.replaceAll(SECRET_MARK, MARK), 0)?.replaceAll(MARK, SECRET_MARK) ?? command
    );
  } catch (error) {
    // It is nested deeper than the parser's stack, so nobody can tell what it writes.
    if (error instanceof RangeError) return SECRET_MARK;
    throw error;
  }
}

function cleanedIfWriting(command: string, depth: number): string | undefined {
  if (!mayNameCredentialFile(command)) return undefined;
  if (depth > DEEPEST) return MARK;
  const tree = new ShellTree(command);
  const file = fileOfCmdlet(command) ?? fileOfForeignCommand(command, tree.understoodUpTo);
  if (file) return writingTo(file);

  const writes = new ShellWrites(tree.nodes, depth > 0 ? command : undefined);
  const writers = tree.nodes.filter((node) => writes.isWriter(node));
  const replacements = writingScripts(tree, depth);
  if (writers.length + replacements.size === 0) return undefined;

  const inputs = tree.inputsOf([...writers, ...replacements.keys()]);
  const naming = new Set(writers.flatMap((node) => writes.writingWords(node)));
  for (const node of tree.within([...writers, ...inputs, ...mayHoldValues(tree.nodes)]))
    if (isValue(node, tree.parentOf(node)) && !naming.has(node)) replacements.set(node, MARK);
  return replaced(command, replacements);
}

const writingTo = (file: string) => `${MARK} > ${file}`;

/** As in `ssh host "…"` and `python <<END`. A document that is saved is no script, unless its name says so. */
function writingScripts(tree: ShellTree, depth: number): Replacements {
  const scripts: Replacements = new Map();
  for (const node of tree.nodes) {
    const script = textWithin(node);
    if (!script || !mayNameCredentialFile(script)) continue;
    const isInterpreted = tree.isRunBy(node, INTERPRETER);
    const file = isInterpreted ? fileOfScript(script) : undefined;
    const mayBeShell =
      tree.isRunBy(node, SHELL) || (node.type === 'Word' && !isInterpreted && !tree.isRunBy(node, QUOTING));
    const cleaned = file ? writingTo(file) : mayBeShell && cleanedIfWriting(script, depth + 1);
    if (cleaned)
      scripts.set(node, node.type !== 'Word' ? cleaned : cleaned === script ? node.text : quoted(cleaned));
  }
  return scripts;
}

/** Anywhere in the command: variables, the calls of its own functions, and a search for what is to be written. */
function mayHoldValues(nodes: SyntaxNode[]): SyntaxNode[] {
  const takers = new Set([
    'grep',
    'rg',
    ...nodes.flatMap((node) => (node.type === 'Function' ? node.name.text : [])),
  ]);
  return nodes.flatMap((node): readonly SyntaxNode[] => {
    if (node.type === 'For') return node.wordlist ?? [];
    return node.type === 'Assignment' || (node.type === 'Command' && takers.has(node.name?.text ?? ''))
      ? [node]
      : [];
  });
}

/** All but the name of a program, its options, where its output goes, and the files of `cat`. */
function isValue(node: SyntaxNode, parent: SyntaxNode | undefined): boolean {
  if (node.type !== 'Word') return node.type === 'HereDocBody' && node.text !== '';
  if (parent?.type === 'Redirect') return false;
  if (parent?.type !== 'Command')
    return node.text !== '' && !(parent?.type === 'For' && parent.name === node);
  const mayBePath = parent.name === node || parent.name?.text === 'cat';
  return !OPTION.test(node.text) && !(mayBePath && PATH.test(node.text));
}

function quoted(script: string): string {
  return script.includes("'") ? `"${script.replace(/["\\]/g, '\\$&')}"` : `'${script}'`;
}

/** Values in a row become one mark. */
function replaced(command: string, replacements: Replacements): string {
  const parts: string[] = [];
  let done = 0;
  for (const [{ type, pos, end }, text] of [...replacements].sort(
    ([a], [b]) => a.pos - b.pos || b.end - a.end,
  )) {
    if (pos < done) continue;
    const between = command.slice(done, pos);
    const isInRow = text === MARK && parts.at(-1) === MARK && /^(?: |\\\n)*$/.test(between);
    if (!isInRow) parts.push(between, text);
    if (type === 'HereDocBody' && command[end - 1] === '\n' && !text.endsWith('\n')) parts.push('\n');
    done = end;
  }
  return parts.join('') + command.slice(done);
}
