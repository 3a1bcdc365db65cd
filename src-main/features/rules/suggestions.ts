import type { RuleSuggestion } from '#shared/api/rules.ts';
import type { ChatSummary } from '#shared/model.ts';
import { selectChats } from '../../archive/chats/rows.ts';
import type { ReadDb, WriteDb } from '../../platform/database/database.ts';
import { setting } from '../../platform/database/settings.ts';
import { isDirective, sentencesOf } from '../../text/words/directives.ts';
import { projectName } from '../quoting/origin.ts';
import { WITHHELD } from '../quoting/shown.ts';
import { holdsIn, listRules } from './list.ts';
// Finds what the user has had to tell their agents again and again.
import { sameness, termsOf } from './sameness.ts';
import type { IsSame } from './sameness.ts';

/** A longer prompt is a plan or a template, whose constraints are for one task. */
const PROMPT_CHARACTERS = 500;
const SENTENCE_CHARACTERS = 200;
const MOST = { prompts: 10_000, sentences: 1_000, suggestions: 8 };
const TEMPLATE = { sentences: 3, characters: 30 };
const FEWEST_CHATS = 2;

const dismissed = setting<string[]>('dismissed-corrections', []);

interface Prompt {
  messageId: string;
  chatId: string;
  text: string;
  sentences: string[];
}

interface Correction {
  chat: ChatSummary;
  messageId: string;
  text: string;
  terms: Set<string>;
}

export function dismissSuggestion(db: WriteDb, messages: readonly string[]): void {
  dismissed.write(db, [...new Set([...dismissed.read(db), ...messages])]);
}

export function suggestRules(db: ReadDb): RuleSuggestion[] {
  const prompts = shortPrompts(db);
  const isSame = sameness(prompts.map(({ text }) => text));
  const isSettled = settledIn(db, isSame);
  return grouped(correctionsIn(db, withoutTemplates(prompts)), isSame)
    .map(oneForEachChat)
    .filter((group) => group.length >= FEWEST_CHATS && !group.some(isSettled))
    .map((group) => describe(db, group))
    .filter(({ said }) => said.length >= FEWEST_CHATS)
    .sort((a, b) => b.said.length - a.said.length)
    .slice(0, MOST.suggestions);
}

/** Newest first. A message that forks share counts once, and for its first chat. */
function shortPrompts(db: ReadDb): Prompt[] {
  const rows = db.all<Omit<Prompt, 'sentences'>>(
    `SELECT id AS messageId, text, (SELECT id FROM entries JOIN chats ON chats.key = chat
       WHERE message = messages.key AND NOT undone ORDER BY started_at, chats.key) AS chatId
     FROM messages INDEXED BY message_roles
     WHERE role = 'user' AND length(text) <= ${PROMPT_CHARACTERS} AND id NOT IN (${WITHHELD})
       AND id NOT IN (SELECT id FROM recall_marks WHERE outdated_by != '')
     ORDER BY at DESC LIMIT ${MOST.prompts}`,
  );
  return rows.map((row) => ({ ...row, sentences: sentencesOf(row.text) }));
}

function correctionsIn(db: ReadDb, prompts: Prompt[]): Correction[] {
  const attended = selectChats(db, "WHERE source != 'assistant' AND NOT unattended");
  const chats = new Map(attended.map((chat) => [chat.id, chat]));
  const corrections = prompts.flatMap(({ messageId, chatId, sentences }) => {
    const chat = chats.get(chatId);
    const directives = sentences.filter((text) => text.length <= SENTENCE_CHARACTERS && isDirective(text));
    return chat ? directives.map((text) => ({ chat, messageId, text, terms: termsOf(text) })) : [];
  });
  return corrections.slice(0, MOST.sentences);
}

/** Gives the judge of whether a correction has been dismissed, or is a rule where it was made. */
function settledIn(db: ReadDb, isSame: IsSame): (correction: Correction) => boolean {
  const unwanted = new Set(dismissed.read(db));
  const rules = listRules(db).map((rule) => ({
    rule,
    sentences: [rule.text, ...sentencesOf(rule.text)].map(termsOf),
  }));
  return ({ messageId, chat, terms }) =>
    unwanted.has(messageId) ||
    rules.some(
      ({ rule, sentences }) => sentences.some((own) => isSame(own, terms)) && holdsIn(db, rule, chat),
    );
}

function oneForEachChat(group: Correction[]): Correction[] {
  return [...Map.groupBy(group, ({ chat }) => chat.id).values()].flatMap((same) => same.slice(0, 1));
}

/** Nobody types several long sentences twice alike. A program has put those in. */
function withoutTemplates(prompts: Prompt[]): Prompt[] {
  const uses = Map.groupBy(
    prompts.flatMap(({ sentences }) => [...new Set(sentences)]),
    String,
  );
  const isStock = (sentence: string) =>
    sentence.length >= TEMPLATE.characters && (uses.get(sentence)?.length ?? 0) > 1;
  return prompts.filter(({ sentences }) => sentences.filter(isStock).length < TEMPLATE.sentences);
}

/** Each joins a group with half of which it says the same, so that none drifts from one subject to another. */
function grouped(corrections: Correction[], isSame: IsSame): Correction[][] {
  const groups: Correction[][] = [];
  for (const correction of corrections) {
    const group = groups.find(
      (members) =>
        2 * members.filter(({ terms }) => isSame(terms, correction.terms)).length >= members.length,
    );
    if (group) group.push(correction);
    else groups.push([correction]);
  }
  return groups;
}

function describe(db: ReadDb, group: Correction[]): RuleSuggestion {
  // What was said in a private project is never offered for the others.
  const secluded = group.find(({ chat }) => chat.privateTo.length > 0)?.chat;
  const open = group.filter(({ chat }) => chat.privateTo.length === 0);
  const shown =
    !secluded || open.length >= FEWEST_CHATS
      ? open
      : group.filter(({ chat }) => projectName(db, chat) === projectName(db, secluded));
  const [project = null, ...others] = new Set(shown.map(({ chat }) => projectName(db, chat)));
  return {
    text: shown[0]?.text ?? '',
    said: shown.map(({ chat, messageId, text }) => ({ chatId: chat.id, messageId, text })),
    project: others.length === 0 ? project : null,
    isPrivate: shown !== open,
  };
}
