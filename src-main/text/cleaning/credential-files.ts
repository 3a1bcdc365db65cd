const SETTINGS = String.raw`(?:\.(?:json|ya?ml|toml|ini|xml|cfg|conf|properties|txt|csv|enc|local|bak))*`;

const NAMES = [
  String.raw`\.env(?:rc)?(?:[._-].*)?|.*\.env|\.dev\.vars(?:\..*)?`,
  String.raw`.*\.(?:pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|gpg|asc|ovpn|keytab|tfvars|tfstate)${SETTINGS}`,
  String.raw`id_(?:rsa|dsa|ecdsa|ed25519)[\w-]*`,
  String.raw`[._](?:netrc|npmrc|pypirc|pgpass|htpasswd|my\.cnf|s3cfg|boto|dockercfg|vault[_-]\w+|yarnrc\.yml)`,
  String.raw`(?:.*[._-])?(?:credentials?|secrets?|passwords?|api[_-]?keys?|service[_-]?account|kubeconfig)(?:[._-][\w-]+(?=\.))?${SETTINGS}`,
  String.raw`\.?(?:auth|token|oauth_creds)(?:\.json)?|shadow`,
];
const CREDENTIAL_NAME = new RegExp(`^(?:${NAMES.join('|')})$`);
const CREDENTIAL_PLACE =
  /(?:^|\/)(?:\.(?:ssh|aws|gnupg|kube|azure|secrets)\/|\.docker\/config\.json$|\.config\/(?:gh|gcloud)\/)/;
const LONGEST_NAME = 255;

/** Whether a file is there to hold secrets, going by its path. Code that handles them, such as `secrets.ts`, is not. */
export function isCredentialFile(file: string): boolean {
  const path = file.replaceAll('\\', '/').toLowerCase();
  const name = path.slice(path.lastIndexOf('/') + 1).slice(-LONGEST_NAME);
  return CREDENTIAL_NAME.test(name) || CREDENTIAL_PLACE.test(path);
}

const wordsIn = (command: string) => command.split(/[\s'"`=<>|;&(),*{}]+|\\(?=["'])/);

/** Those that a command names. A bare word such as `token` is not taken for one. */
export function credentialFilesIn(command: string): string[] {
  return wordsIn(command).filter((word) => /[./_]/.test(word) && isCredentialFile(word));
}

/** Also true of such a word. */
export function mayNameCredentialFile(command: string): boolean {
  return wordsIn(command).some(isCredentialFile);
}
