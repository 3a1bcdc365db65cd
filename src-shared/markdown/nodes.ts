import type { Element, ElementContent, Properties, Text } from 'hast';
import { SECRET_MARK } from '../model.ts';

const PLACEHOLDER = new RegExp(`(${SECRET_MARK.replace('[', '\\[')}|\\[\\d+ images? attached])`);

export function plain(value: string): Text {
  return { type: 'text', value };
}

export function element(tagName: string, properties: Properties, children: ElementContent[] = []): Element {
  return { type: 'element', tagName, properties, children };
}

/** It follows every block and line break, so that the tree's text keeps their words apart. */
export const NEW_LINE = plain('\n');

/** Sets what import put in place of a secret or an image apart from what was written. */
export function prose(text: string): ElementContent[] {
  return text
    .split(PLACEHOLDER)
    .map((part, index) =>
      index % 2 ? element('span', { dataPlaceholder: true }, [plain(part)]) : plain(part),
    );
}

/** A paragraph whose spaces and lines stay as they are. */
export function verbatim(children: ElementContent[]): Element {
  return element('p', { dir: 'auto', dataVerbatim: true }, children);
}

export function codeBlock(code: string, language: string | undefined): ElementContent[] {
  return [element('pre', { dataLanguage: language }, [plain(code)]), NEW_LINE];
}
