import type { SyntaxNode } from 'unbash';
import { SECRET_MARK } from '#shared/model.ts';
import { mayNameCredentialFile } from './credential-files.ts';
import { fileOfCmdlet, fileOfScript, fileRedirectedTo } from './script-writes.ts';
import { ShellTree, textWithin } from './shell-tree.ts';
import { ShellWrites } from './shell-writes.ts';

const SHELLS = ['sh', 'bash', 'zsh', 'dash', 'ssh', 'su', 'wsl'];
const INTERPRETERS = [
  'python',
  'py',
  'uv',
  'node',
  'tsx',
  'deno',
  'bun',
  'ruby',
  'php',
  'perl',
  'awk',
  'gawk',
];
const PATH = /^[a-z./~][\w./-]*$/i;
const OPTION = /^(?:-\w{1,3}(?:\.\w+)?|--[a-z-]+|''|"")$/;
const VARIABLE = /(?<=\$\{?)\w+/g;
/** Of scripts in the quotes of others. */
const DEEPEST = 4;

type Replacements = Map<SyntaxNode, string>;

/** A command can edit a credential file too. What it puts there is left out, whether or not it looks like a secret. */
export function withoutCredentialEdits(command: string): string {
  return cleanedIfWriting(command, 0) ?? command;
}

function cleanedIfWriting(command: string, depth: number): string | undefined {
  if (!mayNameCredentialFile(command)) return undefined;
  if (depth > DEEPEST) return SECRET_MARK;
  const tree = new ShellTree(command);
  const file = fileOfCmdlet(command) ?? fileRedirectedTo(command.slice(tree.understoodUpTo));
  if (file) return writingTo(file);

  const writes = new ShellWrites(tree.nodes);
  const writers = tree.nodes.filter((node) => writes.isWriter(node));
  const replacements = writingScripts(tree, depth);
  if (writers.length + replacements.size === 0) return undefined;

  const feeding = tree.within([...writers, ...tree.inputsOf([...writers, ...replacements.keys()])]);
  const naming = new Set(writers.flatMap((node) => writes.writingWords(node)));
  const values = feeding.filter((node) => isValue(node, tree.parentOf(node)) && !naming.has(node));
  for (const value of values) replacements.set(value, SECRET_MARK);
  for (const value of assignedFor(replacements, tree, command)) replacements.set(value, SECRET_MARK);
  return replaced(command, replacements);
}

const writingTo = (file: string) => `${SECRET_MARK} > ${file}`;

/** As in `ssh host "…"` and `python <<END`. A document that is only saved is no script. */
function writingScripts(tree: ShellTree, depth: number): Replacements {
  const scripts: Replacements = new Map();
  for (const node of tree.nodes) {
    const script = textWithin(node);
    if (!script || !mayNameCredentialFile(script)) continue;
    const isRunBy = (programs: string[]) => programs.some((each) => tree.programsAround(node).has(each));
    const file = isRunBy(INTERPRETERS) ? fileOfScript(script) : undefined;
    const mayBeShell = isRunBy(SHELLS) || (node.type === 'Word' && !isRunBy(INTERPRETERS));
    const cleaned = file ? writingTo(file) : mayBeShell && cleanedIfWriting(script, depth + 1);
    if (cleaned)
      scripts.set(node, node.type !== 'Word' ? cleaned : cleaned === script ? node.text : quoted(cleaned));
  }
  return scripts;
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

/** What was put in the variables that are left out, and in those that these were made of. */
function assignedFor(replacements: Replacements, tree: ShellTree, command: string): SyntaxNode[] {
  const variablesIn = ({ pos, end }: SyntaxNode) => command.slice(pos, end).match(VARIABLE) ?? [];
  const assignments = Map.groupBy(
    tree.nodes.filter((node) => node.type === 'Assignment'),
    ({ name }) => name,
  );
  const used = new Set([...replacements.keys()].flatMap(variablesIn));
  const values: SyntaxNode[] = [];
  for (const name of used) {
    for (const { value } of assignments.get(name) ?? []) {
      values.push(value);
      for (const each of variablesIn(value)) used.add(each);
    }
  }
  return values;
}

function quoted(script: string): string {
  return script.includes("'") ? `"${script.replace(/["\\]/g, '\\$&')}"` : `'${script}'`;
}

/** Values in a row become one mark. So does a mark itself, whose two words are values the next time. */
function replaced(command: string, replacements: Replacements): string {
  const parts: string[] = [];
  let done = 0;
  for (const [{ type, pos, end }, text] of [...replacements].sort(
    ([a], [b]) => a.pos - b.pos || b.end - a.end,
  )) {
    if (pos < done) continue;
    const between = command.slice(done, pos);
    const isInRow = text === SECRET_MARK && parts.at(-1) === SECRET_MARK && /^(?: |\\\n)*$/.test(between);
    if (!isInRow) parts.push(between, text);
    if (type === 'HereDocBody' && command[end - 1] === '\n' && !text.endsWith('\n')) parts.push('\n');
    done = end;
  }
  return parts.join('') + command.slice(done);
}
