import { filler } from './samples.ts';

/** A beginning and a unit to repeat, each aimed at a rule that could read the same text over and over. */
export const STRESS_SHAPES: [head: string, unit: string][] = [
  ['', 'a'],
  ['gh¦p_', '{a64}'],
  ['acme_', '{u64}'],
  ['', 'sk¦-'],
  ['', 'ey¦J{a12}-'],
  ['ey¦J{a12}.', 'ey¦J{a12}_'],
  ['https://', 'hooks.a/'],
  ['password', ' '],
  ['password=', '{a64}'],
  ['password=', 'a'],
  ['password="', 'ab '],
  ['', 'password='],
  ['', 'password="a'],
  ['', 'token=${'],
  ['', 'token">'],
  ['', 'secret_token_'],
  ['', 'a,password⏎'],
  ['', 'token,a'],
  ['"tokens": [', '"{a20}",'],
  ['secret="', '\\'],
  ['', '␛[0m'],
  ['@', 'a://b:'],
  ['https://u:', 'p@'],
  ['Cookie: ', 'a=b; '],
  ['', 'Cookie:a='],
  ['mysql', ' -pW'],
  ['curl -u ', 'a:'],
  ['"kty" "d":"', '{u64}'],
  ['-----BEG¦IN PRIV¦ATE KEY-----⏎', '{b64}⏎'],
  ['-----BEG¦IN PRIV¦ATE KEY-----⏎', '{b64}'],
  ['', '{b64}⏎-----END PRIV¦ATE KEY-----⏎'],
  ['', 'token:⏎ # - '],
  ['', 'token:⏎' + ' '.repeat(90)],
  ['', 'net user '],
  ['', 'xfreerdp '],
  ['', ':*:*:a'],
  ['https://', 'a/apikey/'],
  ['', '密码🔑İ'],
];

export function stressText(head: string, unit: string, length: number): string {
  const fill = filler(1);
  return fill(head).padEnd(length, fill(unit));
}
