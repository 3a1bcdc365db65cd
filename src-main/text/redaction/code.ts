import { anyOf } from './patterns.ts';
import { looksRandom } from './randomness.ts';

const NAME = String.raw`[A-Za-z_$]\w*`;
const MEMBER_OR_CALL = new RegExp(
  String.raw`^[&*!@:([{]*${NAME}(?:(?:(?:[?!]?\.|->|::)${NAME})+(?:$|[^\w])|!?[([<](?:$|[\w$&*.:()[\]<>,{}-]*$|[a-z_.]{1,30}[+%]\d{1,2}$))`,
);
/** Brackets, operators, a list of members, a path in `jq` or a flag. */
const SYNTAX = new RegExp(
  anyOf(String.raw`[()[\]{}] => && \|\| [=!]== ,\w+[:=] ^![01]\b ^\.[a-z_] ^--?[a-z-]{2,}=`),
);
const DRAWN_WITH_A_BRACKET = /^(?=.{12})(?=.*\d[A-Za-z])[A-Za-z\d]+[([<][A-Za-z\d]+$/;
const LONG_RUN = /[A-Za-z\d]{16,}/g;

/** `user.password2`, `getToken(0)` */
export function isMemberOrCall(value: string): boolean {
  if (!MEMBER_OR_CALL.test(value)) return false;
  return !(DRAWN_WITH_A_BRACKET.test(value) ? [value] : value.match(LONG_RUN))?.some(looksRandom);
}

export function isExpression(value: string): boolean {
  return isMemberOrCall(value) || (SYNTAX.test(value) && !looksRandom(value));
}
