import { expect, test } from 'vitest';
import { promptIn } from './prompts.ts';
import type { Prompt } from './prompts.ts';

const paste = (text: string) => `\n\n<pasted_content id="1f50">\n${text}\n</pasted_content id="1f50">\n`;
const typed = (content: unknown, fields = {}) =>
  (promptIn({ message: { content }, ...fields }) as Prompt | undefined)?.text;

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

test.each([
  '{"task_id":"b1","description":"Build","task_type":"local_bash"}',
  '<agent-notification>\n<status>completed</status>\n</agent-notification>',
  '<teammate-message teammate_id="tester">\nAll green\n</teammate-message>',
  '<post-tool-use-hook>Formatted</post-tool-use-hook>',
  'Operation stopped by hook: frozen',
  'Stop hook feedback:\n- [lint]: failed',
  'Unknown skill: tidy',
  '/compact keep the plan',
  '<channel source="alerts">Disk is full</channel>',
  '<system-reminder>\nPlan mode is on.\n</system-reminder>',
])("%j is not the person's words", (content) => {
  expect(promptIn({ message: { content } })).toBe('mistaken');
});

test.each([
  ['Unknown skill: tidy is what it prints. Why?', 'Unknown skill: tidy is what it prints. Why?'],
  ['<error-banner> is too wide', '<error-banner> is too wide'],
  ['<system-reminder>A</system-reminder>\nGo on\n<system-reminder>B</system-reminder>', 'Go on'],
  ['<user-memory-input>Use tabs</user-memory-input>', '# Use tabs'],
])('%j was typed as %j', (content, text) => {
  expect(typed(content)).toBe(text);
});

test.each([
  '<error-message>No such file</error-message>',
  '<commit-message>Fix it</commit-message>\nWord this better',
  '<toast-notification title="Saved"> never shows',
  '<git-hook>pre-push</git-hook> is slow',
  '<channel> is missing from the feed',
  '/compact-logs now',
])('%j only looks like a notice', (content) => {
  expect(typed(content)).toBe(content);
});

test('an accepted plan keeps the plan and the feedback, and loses the advice for the model', () => {
  const plan = 'Implement the following plan:\n\n# Queue';
  const footer =
    '\n\nIf you need specific details from before exiting plan mode, read: /a.jsonl\n\nUse a team.';
  const feedback = '\n\nUser feedback on this plan: skip step 2';
  const fields = { origin: { kind: 'auto-continuation' }, planContent: '# Queue' };
  expect(typed(plan + footer + feedback, fields)).toBe(plan + feedback);
});
