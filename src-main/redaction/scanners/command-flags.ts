import { anyOf, endOf, matchAt } from '../patterns.ts';
import { Bar, isSecret, readValue, type Value } from '../values.ts';
import type { Report } from './scanner.ts';

const KIND = 'Password in a command';

/** Matches a flag, up to its value, where one of these programs stands earlier in the same command. */
function flagOf(programs: string, flag: RegExp): RegExp {
  const sameCommand = String.raw`(?:[^\n|;&]|\\\r?\n){0,200}`;
  return new RegExp(String.raw`${flag.source}(?<=\b${anyOf(programs)}\b${sameCommand})`, 'y');
}

/** Flags too short to be judged by their name. Long ones such as `--password` are named values. */
const PASSWORD_FLAGS = [
  flagOf('mysql\\w* mariadb\\S* 7z[az]? (?:un)?rar', / -p(?! )/),
  flagOf('login mongo\\w* cqlsh influx smbmap', / -p +/),
  flagOf('sshpass', /(?<=sshpass) -p */),
  flagOf('sqlcmd bcp isql (?:un)?zip mosquitto_[ps]ub ipmitool', / -P */),
  flagOf('redis-cli valkey-cli', / -a +/),
  flagOf('ldap[a-z]+ add-generic-password', / -w +/),
  flagOf('ssh-keygen', / -[NP] +/),
  flagOf('openssl', / -k +/),
  flagOf('htpasswd', / -[A-Za-z]{0,3}b[A-Za-z]{0,3} +(?:\S{1,100} +){1,2}/),
];

/** Flags that take `user:password`. */
const ACCOUNT_FLAGS = [
  flagOf('curl', / (?:-[A-Za-z]{0,4}[uU] *|--(?:proxy-)?user[ =])/),
  flagOf('https? xh', / (?:-a +|--auth[ =])/),
  flagOf('smbclient rpcclient', / -U */),
];

const PIPED_PASSWORD =
  /(?= (?:--password-stdin|--with-token|-S\b))(?<=\b(?:echo|printf) (?:-n )?(\S{1,256}) ?\| ?(?:sudo|[^\n|]{0,120}login[^\n|]{0,120}))/dy;

const FLAG = / -(?:[A-Za-z]{0,4}[pPawNkuUbS]|-(?:user|proxy-user|auth|password-stdin|with-token))/g;

export function scanCommandFlags(text: string, report: Report): void {
  if (!text.includes('-')) return;
  for (let flag = matchAt(FLAG, text, 0); flag; flag = matchAt(FLAG, text, endOf(flag))) {
    const value = passwordAt(text, flag.index);
    if (value && !value.text.startsWith('-') && isSecret(value, Bar.word))
      report(value.start, value.end, KIND);
  }
}

function passwordAt(text: string, offset: number): Value | undefined {
  const valueAfter = (flags: RegExp[]) => {
    for (const flag of flags) {
      const match = matchAt(flag, text, offset);
      if (match) return readValue(text, endOf(match));
    }
    return undefined;
  };
  const piped = matchAt(PIPED_PASSWORD, text, offset)?.indices?.[1];
  if (piped) return readValue(text, piped[0]);
  const account = valueAfter(ACCOUNT_FLAGS);
  return account ? passwordOf(account, text) : valueAfter(PASSWORD_FLAGS);
}

function passwordOf(account: Value, text: string): Value | undefined {
  const separator = account.text.search(/[:%]/);
  // Many APIs take the key as the user name, with no password.
  if (separator < 0) return isSecret(account, Bar.random) ? account : undefined;
  const start = account.start + separator + 1;
  return account.quoted
    ? { ...account, start, text: text.slice(start, account.end) }
    : readValue(text, start);
}
