/** "Password" in other languages, as patterns apart by white space. Each begins with two or three plain letters. */
export const FOREIGN_PASSWORDS = `
  passwort kennwort contrase(?:[nñ]|ny)a contrasinal senha mot.?de.?passe mdp\\b wachtwoord has[lł]o lösenord losenord
  salasana parola parool adgangskode passord lozinka jelsz[oó] şifre sifre heslo парол(?:[ьяюи]|[её]м) 密码(?:短语|(?!学)) 密碼 口令
  パスワード パスフレーズ 合言葉 暗証番号 비밀번호 비번 패스워드 암호(?!화) mật.khẩu kata.sandi κωδικός סיסמה पासवर्ड รหัสผ่าน
  كلمة.(?:المرور|السر)
`;

/** The same for "key", "secret" and "token". */
export const FOREIGN_SECRETS = `
  clé clave chave chiave sleutel klucz nyckel anahtar schl[uü]e?ssel geheim segredo secreto jeton
  ключ токен секрет 密钥 秘钥 密鑰 令牌 トークン キー 토큰 api.?키
`;

/** "Is" and "was". */
export const IS = `
  is was (?:will|should|used.to).be ha[sd].been ist war lautete? est était es era fue é foi è är var er jest było je là adalah это был будет هي هو - – —
`;

/** What else stands right before a password: "was changed to …", "try …". */
export const LEADS_TO = `s be to now use try auf para naar на`;

/** "The password for the database is …" */
export const FOR = `for of on in at für von pour du de del para do da per voor от для`;

/** In East Asian languages, what marks the subject or says "is", with no space before it. */
export const PARTICLE = '[是为為は는은]';

export const EAST_ASIAN = String.raw`[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]`;

/** Parts of a placeholder, a rule or a message: "your", "enter", "here", "random", "at least", "error". */
export const FOREIGN_TALK = `
  ваш твой введи укажи сюда здесь символ hier aquí
  你的 您的 请 請 这里 此处 填 输入 替换 随机 生成 字符 留空 自定 至少 最少 最多 最小 最大 长度 少于 以上 错误 时间 必填
  あなた ここに 入力 任意 文字 ください 必須 未設定 여기 입력 당신 최소 최대 필수
`;
