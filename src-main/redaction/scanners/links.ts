import { endOf, matchAt } from '../patterns.ts';
import { Bar } from '../values.ts';

/** What joins a name to its value, and the least that a quoted and a bare value must look like after it. */
interface Link {
  pattern: RegExp;
  quoted: Bar;
  /** Absent where only a quoted value counts. */
  bare?: Bar;
}

/** The first match counts. Each begins at the name's end, and may look behind at the name. */
const LINKS: Link[] = [
  // "name": "TOKEN", "value": x    - name: TOKEN ⏎ value: x    key="Token" value="x"
  {
    pattern: /["']?,?[\s>+]{1,40}["']?(?:[Vv]alue|ParameterValue)["']? ?[:=] ?/y,
    quoted: Bar.word,
    bare: Bar.mixed,
  },
  // variable "token" { default = "x"
  { pattern: /" \{[^{}]{0,200}?\b(?:default|value) {0,20}= /y, quoted: Bar.word },
  // <password>x    <key>Token</key><string>x    name="token">x
  {
    pattern:
      /(?:(?<=<[\w:.-]{1,64})(?: [^<>\n]{1,120})?>|["']>|<\/\w{1,9}>[\s>+]{0,40}<(?:string|value)>)(?:<!\[CDATA\[)?(?=[^<\s]{1,4096}<\/)/y,
    quoted: Bar.word,
    bare: Bar.word,
  },
  // auth=("user", "x")    BasicAuth("user", "x")
  {
    pattern: /(?<=auth|credentials?|authentication) ?[=:]? ?[([]["'][^"'\n]{0,64}["'], ?/iy,
    quoted: Bar.mixed,
  },
  // token: string = "x"    token string = "x"    token[] = "x"
  {
    pattern: /(?:: ?[A-Za-z&][\w&'<>[\]. |?]{0,30}| string |\[\d{0,4}\] ?)= ?(?=[br]?["'`])/y,
    quoted: Bar.word,
  },
  // env.TOKEN || "x"    get("TOKEN") or "x"    getenv("TOKEN", "x")    ${TOKEN:-x}
  { pattern: /["']?[)\]]? (?:\|\||\?\?|\?:|or) /y, quoted: Bar.mixed },
  { pattern: /(?<=[({] ?["'][\w.-]{1,64})["'], {0,20}/y, quoted: Bar.mixed },
  { pattern: /(?<=\$\{[\w.]{1,64}):[-=]?/y, quoted: Bar.mixed, bare: Bar.mixed },
  // setPassword("x")    password == "x"
  { pattern: /\(| ?[=!]==? ?/y, quoted: Bar.mixed },
  // TOKEN=x    --token=x    ?token=x    a.b.token=x: in these places a bare word is no variable
  {
    pattern: /(?<=\b[A-Z][A-Z\d_]{1,63}|(?:--|[?&;]|\.\w{1,30}\.)[\w-]{1,64})=(?=\S)/y,
    quoted: Bar.word,
    bare: Bar.word,
  },
  // token: | ⏎ x    token = ⏎ "x"
  {
    pattern: /["']? ?[:=：](?: ?[|>][+-]?)? ?\r?\n[\s>+]{0,40}(?!\w+ ?[:=][^=\s]|\w+:)/y,
    quoted: Bar.mixed,
    bare: Bar.random,
  },
  // token = x    "token": x    ['token'] => x    **Token:** x    Token (prod): x
  {
    pattern:
      /["'`\]*]{0,4}(?: \([\w ]{1,20}\))?[ \t]{0,40}(?:[:?]=|=>|<-|->|:(?!:)|[=：＝])(?:\*\*(?= ))?[ \t]{0,40}(?:\*\*(?=\w))?(?:(?:\[\]byte|SecretStr|String::from|Some|Buffer\.from|\.?encode)\((?=["']))?/y,
    quoted: Bar.word,
    bare: Bar.mixed,
  },
  // | Token | x |
  { pattern: /[`*]{0,2} {0,40}[|│] {1,40}/y, quoted: Bar.mixed, bare: Bar.mixed },
  // --token x    secret set TOKEN --body x
  {
    pattern: /(?<=(?:^|\s)--?[A-Za-z][\w.-]{0,63}) +(?:pass:)?(?!-)| (?:--body|--value|-b)[ =]/y,
    quoted: Bar.word,
    bare: Bar.mixed,
  },
  // IDENTIFIED BY 'x'    WITH PASSWORD 'x'
  {
    pattern: /(?<=identified) (?:with \w{1,40} )?by |(?<=PASSWORD|with password) /iy,
    quoted: Bar.mixed,
    bare: Bar.mixed,
  },
  // ENV TOKEN x    password x    the token is x
  { pattern: /(?: is:?| to| -String)?[ \t]{1,40}|[是为]/y, quoted: Bar.mixed, bare: Bar.mixed },
];

/** Finds what follows the name that ends at an offset, and where its value begins. */
export function linkAt(text: string, offset: number): (Link & { end: number }) | undefined {
  for (const link of LINKS) {
    const match = matchAt(link.pattern, text, offset);
    if (match) return { ...link, end: endOf(match) };
  }
  return undefined;
}
