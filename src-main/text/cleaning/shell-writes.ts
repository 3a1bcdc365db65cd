import type { Command, SyntaxNode } from 'unbash';
import { isCredentialFile } from './credential-files.ts';
import { bare, programOf, wordsOf } from './shell-tree.ts';

const WRITING = new Set(['>', '>>', '>|', '&>', '&>>']);
const ARROW = /^(?:->>?|=>)$/;
const MOVER = /^(?:mv|s?cp|rsync|install)$/;
/** They write what they are fed to each file that they are given. */
const SINK = /^(?:tee|sponge|dd)$/;
const EDITOR = /^(?:g?sed|g?awk|perl|ruby|yq)$/;
const IN_PLACE = /^(?:-(?![IM])\w*i|--in-?place)/;
const BEFORE_SCRIPT = /^-\w*e$/;

/** Tells which parts of one shell script write to a credential file. */
export class ShellWrites {
  /** The variables that hold its path, as `$NAME`, and the files that are copied into it. */
  readonly #aliases = new Set<string>();
  readonly #phrase: string;

  /** `phrase` is their source if it stood in quotes. That may be prose or code, whose arrows are no redirections. */
  constructor(nodes: readonly SyntaxNode[], phrase = '') {
    this.#phrase = phrase;
    for (const node of nodes) {
      if (node.type === 'Assignment' && this.#isCredential(node.value.type === 'Word' ? node.value : node))
        this.#aliases.add(`$${node.name}`);
      if (node.type === 'For' && node.wordlist?.some(this.#isCredential))
        this.#aliases.add(`$${node.name.text}`);
    }
    const sources = nodes.flatMap((node) => (node.type === 'Command' ? this.#copiedBy(node) : []));
    for (const source of sources) this.#aliases.add(pathOf(source));
  }

  isWriter(node: SyntaxNode): boolean {
    const isWriting = (each: SyntaxNode) =>
      each.type === 'Redirect' &&
      WRITING.has(each.operator) &&
      !ARROW.test(this.#phrase.charAt(each.pos - 1) + each.operator) &&
      each.target &&
      this.#isCredential(each.target);
    return 'redirects' in node && (node.redirects.some(isWriting) || this.writingWords(node).length > 0);
  }

  /** Of a command that needs no redirection: the program that writes, and its files. */
  writingWords(node: SyntaxNode): SyntaxNode[] {
    const words = node.type === 'Command' ? wordsOf(node) : [];
    const start = words.findIndex((word) => SINK.test(programOf(word)) || EDITOR.test(programOf(word)));
    const [program, ...rest] = start < 0 ? [] : words.slice(start);
    if (!program) return [];
    const files = (SINK.test(programOf(program)) ? rest : editedInPlace(rest)).filter(this.#isCredential);
    return files.length > 0 ? [program, ...files] : [];
  }

  #copiedBy(command: Command): readonly { text: string }[] {
    if (command.name?.text === 'cat' && this.isWriter(command)) return command.args;
    const words = wordsOf(command);
    const isMove =
      words.some((word) => MOVER.test(programOf(word))) && words.slice(-1).some(this.#isCredential);
    return isMove ? words.slice(-2, -1) : [];
  }

  readonly #isCredential = (word: { text: string }) => {
    const path = pathOf(word);
    return !path.startsWith('if=') && (this.#aliases.has(path) || isCredentialFile(path));
  };
}

/** `of=` is how `dd` names its file. */
function pathOf(word: { text: string }): string {
  return bare(word).replace(/^of=|\*$|\{,.*|(?<=^\$)\{|\}$/g, '');
}

/** The first operand is a script, which may well mention `event.key`. So is each that follows `-e`. */
function editedInPlace<Word extends { text: string }>(words: Word[]): Word[] {
  if (!words.some(({ text }) => IN_PLACE.test(text))) return [];
  const isScriptFirst = !words.some(({ text }) => text.startsWith('--expression='));
  return words
    .map((word, index) => ({ word, isScript: BEFORE_SCRIPT.test(words[index - 1]?.text ?? '') }))
    .filter(({ word }) => /^[^-]/.test(bare(word)))
    .flatMap(({ word, isScript }, index) => (isScript || (index === 0 && isScriptFirst) ? [] : word));
}
