import { createHmac } from 'node:crypto';
import type { ReadDb, WriteDb } from '../../platform/database/database.ts';
import { cleanerWith } from '../../text/cleaning/clean.ts';
import type { Cleaner } from '../../text/cleaning/clean.ts';
import { forgetter, ruleFor } from '../../text/cleaning/fingerprints.ts';
import type { ForgetRule } from '../../text/cleaning/fingerprints.ts';
import type { CleanMessage } from '../../text/messages/arrival.ts';
import { readForgetRules } from '../tombstones/forget-rules.ts';

// A value that redaction finds in one message is removed from the whole chat, where nothing else may give it away.
// It is known by a rule, as a text that was removed everywhere is.

export type Remover = (text: string) => string;

/** The rules that recognise what was removed from these messages. */
export function rulesFor(db: ReadDb, messages: readonly CleanMessage[]): string[] {
  const key = createHmac('sha256', db.key).update('chat secrets').digest('hex');
  return messages.flatMap(
    ({ removedRules, removedValues = [] }) =>
      removedRules ?? removedValues.map((value) => JSON.stringify(ruleFor(value, key))),
  );
}

/** Gives what applies those that are new to the chat, if any are. */
export function noteChatSecrets(db: WriteDb, chat: number, rules: readonly string[]): Remover | undefined {
  const adding = 'INSERT OR IGNORE INTO chat_secrets SELECT ?, value FROM json_each(?) RETURNING rule';
  return remover(db.column(adding, chat, JSON.stringify(rules)));
}

/** A new fork or continuation may repeat a value that was given away after it parted. */
export function inheritChatSecrets(db: WriteDb, chat: number, firstMessage: string, parentId?: string): void {
  db.run(
    `INSERT OR IGNORE INTO chat_secrets SELECT :chat, rule FROM chat_secrets WHERE chat IN (
      SELECT chat FROM messages JOIN entries ON message = key WHERE id = :firstMessage
      UNION ALL SELECT key FROM chats WHERE id = :parentId)`,
    { chat, firstMessage, parentId: parentId ?? null },
  );
}

function remover(rules: string[]): Remover | undefined {
  return rules.length > 0 ? forgetter(rules.map((rule) => JSON.parse(rule) as ForgetRule)) : undefined;
}

/** Undefined for a chat that has none. */
export function withoutSecretsOfChat(db: ReadDb, chat: number) {
  return remover(db.column('SELECT rule FROM chat_secrets WHERE chat = ?', chat));
}

/** Those of every chat that holds a message. */
export function withoutSecretsAround(db: ReadDb, message: number) {
  return remover(
    db.column('SELECT DISTINCT rule FROM entries JOIN chat_secrets USING (chat) WHERE message = ?', message),
  );
}

/** For text that is read from a chat's own files again. */
export function cleanerForChat(db: ReadDb, chat: number): Cleaner {
  const [forget, withoutSecrets] = [forgetter(readForgetRules(db)), withoutSecretsOfChat(db, chat)];
  return cleanerWith(withoutSecrets ? (text) => withoutSecrets(forget(text)) : forget);
}
