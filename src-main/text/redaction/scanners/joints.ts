import { EAST_ASIAN, FOR, IS, PARTICLE } from '../languages.ts';
import { LIKELY_PASSWORD, PASSWORD, type Meaning } from '../names.ts';
import { anyOf, endOf, MARGIN, matchAt } from '../patterns.ts';
import { Bar } from '../values.ts';

/** What joins a name to its value. */
export interface Joint {
  /** Begins at the name's end, and may look behind at the name. */
  pattern: RegExp;
  /** The least that a quoted value must look like here. */
  quoted: Bar;
  /** The same for a value without quotes. Absent where that would be code. */
  bare?: Bar;
  /** Replaces the name's own meaning. */
  meaning?: Meaning;
  /** Any two words of a sentence are joined like this, so only a password may be less than random. */
  vague?: true;
}

const { any, word, mixed, password, random } = Bar;

/** For a joint that may go on in the next line, where `⇥` stands for the margin. */
const acrossLines = ({ source, flags }: RegExp) => new RegExp(source.replaceAll('⇥', MARGIN), flags);

/** For a password that only its position gives away. */
const positional = (pattern: RegExp): Joint => ({
  pattern,
  quoted: mixed,
  bare: mixed,
  meaning: LIKELY_PASSWORD,
});

const NOT_THE_VERB = String.raw`(?<!(?<![\w.-])(?:[Pp]ass|PASS))`;
const SPACE = String.raw`[ \t]{1,40}(?![([])`;
const inSentence = (source: string): Joint => ({
  pattern: new RegExp(NOT_THE_VERB + source, 'y'),
  quoted: mixed,
  bare: mixed,
  vague: true,
});

/** The first match counts. */
const JOINTS: Joint[] = [
  // "name": "TOKEN", "value": x    - name: TOKEN ⏎ value: x    key="Token" value="x"
  {
    pattern: acrossLines(
      /["']?[,\s]⇥(?:type="\w{1,9}" )?["']?(?:\w{1,9}:)?(?:(?:Parameter)?[Vv]alue|content(?=="))["']? ?[:=] ?/y,
    ),
    quoted: word,
    bare: mixed,
  },
  // variable "token" { default = "x"
  { pattern: /" \{[^{}]{0,200}?\b(?:default|value) {0,20}= /y, quoted: word },
  // <password>x</    <key>Token</key><string>x</    name="token">x</
  {
    pattern: acrossLines(
      /(?:(?=[ >])(?<=<[\w:.-]{1,64})(?: [^<>\n]{1,120})?>|["']>|<\/\w{1,9}>⇥<(?:string|value)>)(?:<!\[CDATA\[|\s[\s>+]{0,40})?(?=[^<>\s]{1,4096}[\s>+]{0,40}<\/)/y,
    ),
    quoted: word,
    bare: word,
  },
  // auth=("user", "x")    login(user, "x")    getConnection(url, "user", "x")
  {
    pattern:
      /(?= ?[=(])(?<=auth|credentials?|authentication|login|connection)(?: ?= ?)?\((?:[^\s,()]{1,100}, ?){1,2}(?=["'][^"'\n]{1,100}["']\))/iy,
    quoted: mixed,
    meaning: LIKELY_PASSWORD,
  },
  // token: string = "x"    token As String = "x"    token[] = "x"
  {
    pattern:
      /(?:: ?[A-Za-z&][\w&'<>[\]. |?]{0,30} |: ?(?:str|string)| (?:As S|s)tring |\[\d{0,4}\] ?)= ?(?=[br]?["'`])/y,
    quoted: word,
  },
  // env.TOKEN || "x"    get("TOKEN") or "x"
  { pattern: /["']?[)\]]? (?:\|\||\?\?|\?:|or) /y, quoted: mixed },
  // "Bearer " + "x"
  { pattern: / ["'] \+ /y, quoted: random },
  // getenv("TOKEN", "x")    {password, "x"}    ["--token", "x"]    set "Smtp:Password" "x"
  {
    pattern:
      /["']?,(?<=(?:[({] ?["']|\{|["']--)[\w.-]{1,64}["']?,)\s{0,20}(?!\s{0,20}["']-)|" (?<=set "[\w.:-]{1,64}" )/y,
    quoted: mixed,
  },
  // ${TOKEN:-x}
  { pattern: /:(?<=\$\{[\w.]{1,64}:)[-=]?/y, quoted: mixed, bare: mixed },
  // setPassword("x")    password == "x"
  { pattern: /\(| ?[=!]==? ?/y, quoted: mixed },
  // NEO4J_AUTH=user/x    BASIC_AUTH=user:x
  positional(/=(?<=_(?:AUTH|CREDS|CREDENTIALS|LOGIN)=)[a-z][a-z\d_.@-]{2,30}[:/](?!\/)/y),
  // TOKEN=x    --token=x    ?token=x    a.b.token=x, where a bare word is no variable
  {
    pattern:
      /=(?=[^\s[])(?!\\\r?\n)(?<=(?:\b[A-Z][A-Z\d_]{1,63}|(?:^|\n|--|[?&;]|\.\w{1,30}\.)[\w-]{1,64})=)/y,
    quoted: any,
    bare: any,
  },
  // token: | ⏎ x    token = ⏎ "x"
  {
    pattern: acrossLines(/["']? ?[:=：](?: ?[|>][+-]?| ?\\)? ?\r?\n⇥(?![\w.-]{1,64}["']? ?(?::|=[^=\s]))/y),
    quoted: mixed,
    bare: random,
  },
  // password: x, as a whole line of YAML. Code would go on with a comma or a brace; "unchanged" tells of a state.
  {
    pattern:
      /: (?=(?:(?<=word: )[a-z]{6,7}|[a-z]{8,40})(?<!ed|en|ing|ive|ory|ion|ble)(?:$|\r?\n(?!\s{0,40}[})])))(?<=(?:^|[\n\t→+]| {2})\w{1,64}: )/y,
    quoted: word,
    bare: word,
  },
  // Login: user / x
  positional(/:(?<=(?:login|credentials|creds):) [\w.@+-]{1,64} \/ /iy),
  // token = x    "token": x    ['token'] => x    **Token:** x    Token (prod): x    token := []byte("x")
  {
    pattern:
      /["'`\]*]{0,4}(?: \([\w ]{1,20}\)| \d)?[ \t]{0,40}(?:[:?]=|=>|<-|->|<<<|:(?!:)|[=：＝])(?:\*\*(?= ))?[ \t]{0,40}(?:\*\*(?=\w)|(?:!!\w{1,9}|!unsafe|&(?!mut |dyn )[\w-]{1,40}) (?=[\w"'+/])|(?:\[\]byte|SecretStr|String::from|Some|Buffer\.from)\((?=["']))?/y,
    quoted: word,
    bare: mixed,
  },
  // token%3Dx, in an address within an address
  { pattern: /%3D/iy, quoted: random, bare: random },
  // | Token | x |
  {
    pattern: /[`*]{0,2} {0,40}[|│] {1,40}(?=\S{1,4096}(?: {0,80}(?:[|│(\r\n]|$))|`)/y,
    quoted: mixed,
    bare: mixed,
  },
  // --token x    secret set TOKEN --body x
  {
    pattern: / (?<=(?:^|\s)--?[A-Za-z][\w.-]{0,63} ) {0,40}(?:pass:)?(?!-)| (?:--body|--value|-b)[ =]/y,
    quoted: word,
    bare: mixed,
  },
  // net use Z: \\host\share /user:me x, where the `\\n` of `\\nas` has been read as a line break
  positional(/ use (?<=net use )(?:\S{1,4} )?[\\\n\r\t][^ ]{1,200} (?:\/\S{1,100} ){0,3}/y),
  // net user me x    rabbitmqctl add_user me x
  positional(/ (?:user(?<=net user)|add_user|change_password|authenticate_user) \S{1,64} /y),
  // mc alias set name url me x    xfreerdp /u:me /p:x    enable secret 0 x
  positional(/ set (?<=mc alias set )(?:\S{1,200} ){3}/y),
  positional(/ (?<=xfreerdp\d? )(?:\S{1,100} ){0,12}?\/p:/y),
  positional(/ (?<=enable secret )(?:0 )?/y),
  // IDENTIFIED BY 'x'
  { pattern: / (?<=identified )(?:with \w{1,40} )?by (?=['"])/iy, quoted: mixed, meaning: PASSWORD },
  positional(/ (?<=IDENTIFIED )BY /y),
  // user me pass x
  {
    pattern:
      / (?<=(?:\b(?:user(?:name)?|login):? \S{1,64}|admin|root|\w@[\w.-]{1,64})(?:,| and| \/)? pass )(?![a-z]+ )/iy,
    quoted: password,
    bare: password,
  },
  // the passphrase was "x"
  { pattern: / (?:is|was) (?=["“](?![a-z]+ed["”]))/y, quoted: word, vague: true },
  // set the password as x    changed the password from x to y
  {
    pattern: / (?<=password )(?:as |from (?=\S{1,64} to ))/iy,
    quoted: password,
    bare: password,
    vague: true,
  },
  // the token is x    the token for staging was x
  inSentence(String.raw`(?: ${anyOf(IS)}:?|'s| to| -String)${SPACE}`),
  inSentence(String.raw` ${anyOf(FOR)} [\w\u00c0-\u04ff .'@:/-]{1,40}?(?: ${anyOf(IS)}:?|:)${SPACE}`),
  // 密码是 x
  inSentence(` ?${PARTICLE}[:：]? ?`),
  // 密码123456    パスワード「x」
  inSentence(String.raw`(?<=${EAST_ASIAN})(?=[\d「“"'])`),
  // ENV TOKEN x    password 'x'
  inSentence(String.raw`(?! [a-z]{1,15}[.,]?\s)${SPACE}`),
];

/** Finds the joint after the name that ends at an offset, and where its value begins. */
export function jointAt(text: string, offset: number): { joint: Joint; valueStart: number } | undefined {
  for (const joint of JOINTS) {
    const match = matchAt(joint.pattern, text, offset);
    if (match) return { joint, valueStart: endOf(match) };
  }
  return undefined;
}
