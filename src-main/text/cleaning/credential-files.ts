const SETTINGS = String.raw`(?:\.(?:json|ya?ml|toml|ini|xml|cfg|conf|properties|txt|csv|enc|local|bak))*`;

const ENDINGS = 'pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|gpg|asc|ovpn|keytab|tfvars|tfstate';
const KEY_PAIR = 'id_(?:rsa|dsa|ecdsa|ed25519)';
const DOTFILES = String.raw`netrc|npmrc|pypirc|pgpass|htpasswd|my\.cnf|s3cfg|boto|dockercfg|vault[_-]\w+|yarnrc\.yml`;
const NOUNS = 'credentials?|secrets?|passwords?|api[_-]?keys?|service[_-]?account|kubeconfig';
const LOGINS = 'auth|token|oauth_creds';
const FOLDERS = 'ssh|aws|gnupg|kube|azure|secrets';

const NAMES = [
  String.raw`\.env(?:rc)?(?:[._-].*)?|.*\.env|\.dev\.vars(?:\..*)?`,
  String.raw`.*\.(?:${ENDINGS})${SETTINGS}`,
  String.raw`${KEY_PAIR}[\w-]*`,
  String.raw`[._](?:${DOTFILES})`,
  String.raw`(?:.*[._-])?(?:${NOUNS})(?:[._-][\w-]+(?=\.))?${SETTINGS}`,
  String.raw`\.?(?:${LOGINS})(?:\.json)?|shadow`,
];
const CREDENTIAL_NAME = new RegExp(`^(?:${NAMES.join('|')})$`);
const CREDENTIAL_PLACE = new RegExp(
  String.raw`(?:^|/)\.(?:(?:${FOLDERS})/|docker/config\.json$|config/(?:gh|gcloud)/)`,
);
/** Each of those names and places has one of these. Few commands do, which one pass shows. */
const STEM = new RegExp(
  String.raw`[._](?:env|dev\.|docker|config|${ENDINGS}|${DOTFILES}|${FOLDERS})|${KEY_PAIR}|${NOUNS}|${LOGINS}|shadow`,
  'i',
);
const LONGEST_NAME = 255;

/** Whether a file is there to hold secrets, going by its path. Code that handles them, such as `secrets.ts`, is not. */
export function isCredentialFile(file: string): boolean {
  const path = file.replaceAll('\\', '/').toLowerCase();
  const name = path.slice(path.lastIndexOf('/') + 1).slice(-LONGEST_NAME);
  return CREDENTIAL_NAME.test(name) || CREDENTIAL_PLACE.test(path);
}

const wordsIn = (command: string) =>
  (STEM.test(command) ? command : '').split(/[\s'"`=<>|;&(),*{}]+|\\(?=["'])/);

/** Those that a command names. A bare word such as `token` is not taken for one. */
export function credentialFilesIn(command: string): string[] {
  return wordsIn(command).filter((word) => /[./_]/.test(word) && isCredentialFile(word));
}

/** Also true of such a word. */
export function mayNameCredentialFile(command: string): boolean {
  return wordsIn(command).some(isCredentialFile);
}
