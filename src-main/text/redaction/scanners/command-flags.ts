import { anyOf, endOf, matchAt } from '../patterns.ts';
import { readValue, type Value } from '../reading.ts';
import { Bar, isSecret } from '../values.ts';
import type { Report } from './scanner.ts';

/** A flag too short to be judged by its name. Long ones such as `--password` are named values. */
interface Flag {
  /** Matches up to the value. */
  pattern: RegExp;
  /** One of these must stand earlier in the same command. */
  programs: string;
  /** The value is `user:password`. */
  account?: true;
  bar?: Bar;
}

const FLAGS: Flag[] = [
  { pattern: / -p(?! )/y, programs: 'mysql\\w* mariadb\\S* 7z[az]? (?:un)?rar' },
  { pattern: / -p +/y, programs: 'mongo\\w* cqlsh influx \\w+-keychain' },
  { pattern: / -p +/y, programs: 'login', bar: Bar.mixed },
  { pattern: /(?<=sshpass) -p */y, programs: 'sshpass' },
  { pattern: / -p +/y, programs: '-u --user(?:name)?', bar: Bar.random },
  { pattern: / -P */y, programs: 'sqlcmd bcp isql (?:un)?zip mosquitto_[ps]ub ipmitool' },
  { pattern: / -a +/y, programs: 'redis-cli valkey-cli' },
  { pattern: / -w +/y, programs: 'ldap[a-z]+ add-generic-password' },
  { pattern: / -[NP] +/y, programs: 'ssh-keygen' },
  { pattern: / -[cAX] +/y, programs: 'snmp[a-z]+' },
  { pattern: / -k +/y, programs: 'openssl' },
  { pattern: / -[A-Za-z]{0,3}b[A-Za-z]{0,3} +(?:\S{1,100} +){1,2}/y, programs: 'htpasswd' },
  { pattern: / (?:-[A-Za-z]{0,4}[uU] *|--(?:proxy-)?user[ =])/y, programs: 'curl', account: true },
  { pattern: / (?:-a +|--auth[ =])/y, programs: 'https?(?=\\s) xh', account: true },
  { pattern: / (?:-u|--user)[ =](?=\S{1,64}:\S)/y, programs: '\\w+(?:ctl|cli)', account: true },
  { pattern: / -U */y, programs: 'smbclient rpcclient', account: true },
];

const RULES = FLAGS.map((flag) => ({
  ...flag,
  program: new RegExp(`(?<![\\w-])${anyOf(flag.programs)}\\b`),
}));
const CUE = / -(?:[A-Za-z]{0,4}[pPawNkuUb]|[cAX] |-(?:user|proxy-user|auth))/y;
const COMMAND_SO_FAR = /(?<=((?:[^\n|;&]|\\\r?\n){0,200}))/y;

/** What is echoed into `docker login`, `wrangler secret put`, `sudo -S` or `chpasswd`. */
const PIPED =
  / \| (?:sudo -S|(?:sudo )?(chpasswd)|[^\n|]{1,40} (?:login|(secrets?) (?:create|put|set|versions)) )/y;
const ECHOES = /echo |printf /;
const ECHOED = /(?<=\b(?:echo|printf) (?:-n )?(\S{1,256}))/y;

export function scanCommandFlags(text: string, report: Report): void {
  const scan = (sign: string, passwordAt: typeof flagPassword) => {
    for (let at = text.indexOf(sign); at >= 0; at = text.indexOf(sign, at + 1)) {
      const password = at > 0 && text[at - 1] === ' ' && passwordAt(text, at - 1);
      if (password) report(password.start, password.end, 'Password in a command');
    }
  };
  scan('-', flagPassword);
  if (text.includes('|') && ECHOES.test(text)) scan('|', pipedPassword);
}

function pipedPassword(text: string, offset: number): Value | undefined {
  const pipe = matchAt(PIPED, text, offset);
  const echoed = pipe && matchAt(ECHOED, text, offset)?.[1];
  if (!echoed) return undefined;
  const value = readValue(text, offset - echoed.length);
  return pipe[1] ? passwordOfAccount(text, value) : ifSecret(value, pipe[2] ? Bar.mixed : Bar.word);
}

function flagPassword(text: string, offset: number): Value | undefined {
  if (!matchAt(CUE, text, offset)) return undefined;
  let command: string | undefined;
  for (const { pattern, program, account, bar = Bar.word } of RULES) {
    const flag = matchAt(pattern, text, offset);
    if (!flag || text[endOf(flag)] === '-') continue;
    command ??= matchAt(COMMAND_SO_FAR, text, offset)?.[1] ?? '';
    if (!program.test(command)) continue;
    const value = readValue(text, endOf(flag));
    return account ? passwordOfAccount(text, value) : ifSecret(value, bar);
  }
  return undefined;
}

function passwordOfAccount(text: string, account: Value): Value | undefined {
  const user = /^[^:%]*/.exec(account.text)?.[0] ?? '';
  const start = account.start + user.length + 1;
  const password = account.quoted
    ? { ...account, start, text: text.slice(start, account.end) }
    : readValue(text, start);
  if (user !== account.text && password.text) return ifSecret(password, Bar.word);
  // Many APIs take the key as the user name, with no password.
  return ifSecret({ ...account, text: user, end: start - 1 }, Bar.random);
}

function ifSecret(value: Value, bar: Bar): Value | undefined {
  return isSecret(value, bar) ? value : undefined;
}
