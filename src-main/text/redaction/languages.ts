/** "Password" in other languages, as patterns apart by white space. Each begins with two or three plain letters. */
export const FOREIGN_PASSWORDS = `
  passwort kennwort contrase[nñ]a senha mot.?de.?passe mdp\\b wachtwoord has[lł]o lösenord losenord salasana parola
  adgangskode passord lozinka jelsz[oó] şifre sifre heslo пароль 密码 密碼 口令 パスワード 비밀번호 암호 mật.khẩu
  kata.sandi κωδικός סיסמה पासवर्ड รหัสผ่าน كلمة.(?:المرور|السر)
`;

/** The same for "key", "secret" and "token". */
export const FOREIGN_SECRETS = `
  clé clave chave chiave sleutel klucz nyckel anahtar schl[uü]e?ssel geheim segredo secreto jeton
  ключ токен секрет 密钥 秘钥 密鑰 令牌 トークン キー 토큰 api.?키
`;

/** What stands between "the password" and the password. */
export const IS = `
  is s was be to now use try ist lautet auf est es é è är er jest je là adalah это هي هو - – —
`;
