/** "Password" in other languages, as patterns apart by white space. Each begins with two or three plain letters. */
export const FOREIGN_PASSWORDS = `
  passwort kennwort contrase[nñ]a senha mot.?de.?passe wachtwoord has[lł]o lösenord losenord salasana parola
  adgangskode passord lozinka jelsz[oó] şifre sifre heslo пароль 密码 密碼 口令 パスワード 비밀번호
`;

/** The same for "key", "secret" and "token". */
export const FOREIGN_SECRETS = `
  clave chave schl[uü]e?ssel geheim segredo secreto jeton ключ токен секрет 密钥 秘钥 密鑰 令牌 トークン キー
`;
