import { SECRET_MARK } from '#shared/model.ts';
import { asList, asObject, asString, parseObject } from '../reading/json.ts';
import type { JsonObject } from '../reading/json.ts';

export interface Question {
  id: string;
  text: string | undefined;
  isSecret: boolean;
}

/** Undefined unless the call opens the dialog for questions. */
export function questionsOf(call: JsonObject): Question[] | undefined {
  if (call.name !== 'request_user_input') return undefined;
  return asList(parseObject(asString(call.arguments) ?? '')?.questions)
    .map(asObject)
    .map(({ id, question, isSecret }) => ({
      id: asString(id) ?? '',
      text: asString(question),
      isSecret: isSecret === true,
    }));
}

/** What was chosen for a question, and then the note that was typed. */
export function answerTo({ id, isSecret }: Question, answers: JsonObject): string {
  const given = asList(asObject(answers[id]).answers).flatMap((answer) => asString(answer) ?? []);
  if (isSecret && given.length > 0) return SECRET_MARK;
  return given.map((answer) => answer.replace(/^user_note: /, '')).join('\n\n');
}
