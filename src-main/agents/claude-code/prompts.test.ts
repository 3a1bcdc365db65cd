import { expect, test } from 'vitest';
import { promptIn } from './prompts.ts';

const paste = (text: string) => `\n\n<pasted_content id="1f50">\n${text}\n</pasted_content id="1f50">\n`;
const typed = (content: unknown, fields = {}) => promptIn({ message: { content }, ...fields })?.text;

test.each([
  [`Compare ${paste('a\nb')}\n with ${paste('c')}`, 'Compare a\nb with c'],
  [paste('a') + paste('b'), 'ab'],
  [paste('quotes <pasted_content id="0000">\n inside'), 'quotes <pasted_content id="0000">\n inside'],
  ['What is <pasted_content id="1">\nfor?', 'What is <pasted_content id="1">\nfor?'],
])('a paste loses its wrapper and nothing else', (content, text) => {
  expect(typed(content)).toBe(text);
});

test('a service tag is a prompt only when a person is known to have typed it', () => {
  expect(typed('<bash-input>ls</bash-input>')).toBeUndefined();
  const prompt = '<bash-input> shows up in my logs';
  expect(typed(prompt, { origin: { kind: 'human' } })).toBe(prompt);
  expect(typed('Report', { origin: { kind: 'task-notification' } })).toBeUndefined();
});

test("an editor's context is left out", () => {
  const texts = ['<ide_selection>const a = 1;</ide_selection>', 'Rename this'];
  expect(typed(texts.map((text) => ({ type: 'text', text })))).toBe('Rename this');
});
