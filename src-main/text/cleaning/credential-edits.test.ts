import { expect, test } from 'vitest';
import { SECRET_MARK } from '#shared/model.ts';
import { createCleaner } from './clean.ts';
import { withoutCredentialEdits } from './credential-edits.ts';

const cleaner = createCleaner([]);
const message = { id: 'm', position: 0, role: 'tools', at: 0, text: '' };

test.each([
  ["cat > .env <<'END'\nMODE=pigeon\nPORT=1\nEND\nmake", "cat > .env <<'END'\n§\nEND\nmake"],
  ['cat <<END | sudo tee -a /etc/app/secrets.yml\npigeon', 'cat <<END | sudo tee -a /etc/app/secrets.yml\n§'],
  ['echo "a > b; pigeon" >> "$HOME/.pgpass" && ls', 'echo § >> "$HOME/.pgpass" && ls'],
  ["printf 'MODE=%s' pigeon | tee .env.local", 'printf § | tee .env.local'],
  [`ssh host "sed -i 's|MODE=.*|MODE=pigeon|' app/.env"`, "ssh host 'sed -i § app/.env'"],
  ['cat > a.txt <<A\nstays\nA\ncat > .env <<B\npigeon\nB', 'cat > a.txt <<A\nstays\nA\ncat > .env <<B\n§\nB'],
  ['cat > a <<A\nA\ncat > .env <<B\npigeon\nB', 'cat > a <<A\nA\ncat > .env <<B\n§\nB'],
  ['wc <<< word\ncat > .env <<B\npigeon\nB', 'wc <<< word\ncat > .env <<B\n§\nB'],
  ['ssh host <<A\ncat > .env <<B\npigeon\nB\nA', 'ssh host <<A\ncat > .env <<B\n§\nB\nA'],
  ['cat >> .env <<< "MODE=pigeon"\nmake', 'cat >> .env <<< §\nmake'],
  ['echo pigeon \\\n  > .env', 'echo § \\\n  > .env'],
  ['sh -c "echo \\"pigeon\\" > .env"', "sh -c 'echo § > .env'"],
  ["sed -E -i 's/MODE=.*/MODE=pigeon/' .env", 'sed -E -i § .env'],
  ["sed -i '$a MODE=pigeon' .env && make", 'sed -i § .env && make'],
  ["sed -i '' -e '/^PORT/a\\\nMODE=pigeon' \".env\"", `sed -i '' -e § ".env"`],
  ['sed -i.bak "/^MODE=/c MODE=pigeon" .env', 'sed -i.bak § .env'],
  ['sed -i s/MODE=.*/MODE=pigeon/ ~/.aws/config', 'sed -i § ~/.aws/config'],
  ["perl -pi -e 's/MODE=.*/MODE=pigeon/' .env", 'perl -pi -e § .env'],
  ['sh -c "sed -i \\"s/a/b/; s/c/pigeon/\\" .env"', "sh -c 'sed -i § .env'"],
  ["gsed -i 's|KEY=.*|pigeon/.ssh/id|' .env* 2>/dev/null", 'gsed -i § .env* 2>/dev/null'],
  ["sed 's/MODE=.*/MODE=pigeon/' .env.example > .env", 'sed § > .env'],
  [
    '{\n  echo "MODE=pigeon"\n  echo PORT=1\n} >> .env\necho done',
    '{\n  echo §\n  echo §\n} >> .env\necho done',
  ],
  ["(cd app; sed -i 's/a/pigeon/' .env)", '(cd app; sed -i § .env)'],
  [`ssh a "sed -i 's/a/pigeon/' .env" && ssh a "make"`, `ssh a 'sed -i § .env' && ssh a "make"`],
  [String.raw`ssh a 'sed -i '\''s/a/pigeon/'\'' .env'`, "ssh a 'sed -i § .env'"],
  ['(echo MODE=pigeon; date) > .env', '(echo §; date) > .env'],
  ['for a in A B; do echo "$a=pigeon"; done | tee .env', 'for a in §; do echo §; done | tee .env'],
  ['echo Start; echo ID=$(uuidgen) >> .env', 'echo Start; echo § >> .env'],
  ['echo pigeon | base64 -d > key.pem', 'echo § | base64 -d > key.pem'],
  ["echo pigeon | ssh host 'cat >> .env'", "echo § | ssh host 'cat >> .env'"],
  ['echo pigeon > "My App/.env"', 'echo § > "My App/.env"'],
  ['echo pigeon > "$APP"/.env', 'echo § > "$APP"/.env'],
  ['cat > $(pwd)/.env <<END-OF\npigeon\nEND-OF\nmake', 'cat > $(pwd)/.env <<END-OF\n§\nEND-OF\nmake'],
  ['Add-Content -Path ".env" -Value "MODE=pigeon"', '§ > .env'],
  ['@"\nMODE=pigeon\n"@ | Out-File .env', '§ > .env'],
  ['echo pigeon | tee log .env', 'echo § | tee § .env'],
  ['echo pigeon | dd of=.env', 'echo § | dd of=.env'],
  ['echo my_password > .pgpass', 'echo § > .pgpass'],
  ['cat <<END \\\n  > .env\npigeon\nEND', 'cat <<END \\\n  > .env\n§\nEND'],
  ["sudo sh -c 'cat > .env' <<END\npigeon\nEND", "sudo sh -c 'cat > .env' <<END\n§\nEND"],
  ['cat <(echo pigeon) a > .env', 'cat § a > .env'],
  ['A=pigeon; B=$A; echo "K=$B" >> .env', 'A=§; B=§; echo § >> .env'],
  ['F=app/.env; echo pigeon >> "${F}"', 'F=§; echo § >> "${F}"'],
  ['for f in a/.env b; do sed -i s/a/pigeon/ $f; done', 'for f in §; do sed -i § $f; done'],
  [`awk '{print} END {print "pigeon"}' .env > t && mv t .env`, 'awk § > t && mv t .env'],
  ['echo pigeon > t; cat t >> .env', 'echo § > t; cat t >> .env'],
  [`awk 'BEGIN { print "pigeon" >> ".env" }'`, "awk '§ > .env'"],
  [`jq --arg v pigeon '.k = $v' a.json > auth.json`, 'jq --arg § > auth.json'],
  [`yq -i '.k = "pigeon"' secrets.yaml`, 'yq -i § secrets.yaml'],
  [`python3 -c "open('.env', 'a').write('pigeon')"; make`, "python3 -c '§ > .env'; make"],
  [
    "python - <<'END'\np = Path('.env')\nt = 'pigeon'\np.write_text(t)\nEND\nmake",
    "python - <<'END'\n§ > .env\nEND\nmake",
  ],
  [`node -e "fs.appendFileSync(\n'.env', 'pigeon')"`, "node -e '§ > .env'"],
  ['"MODE=pigeon" >> .env', '§ >> .env'],
  ['Set-Content C:\\app\\.env MODE=pigeon', '§ > C:\\app\\.env'],
  ['$mode = "pigeon"; $mode > .env', '§ > .env'],
  ['[IO.File]::WriteAllText(".env", "pigeon")', '§ > .env'],
  ['for a (b c) echo pigeon >> .env', '§ > .env'],
  ['add() { echo "$1" >> .env; }; add pigeon; npm test', 'add() { echo § >> .env; }; add §; npm test'],
  ['for a in pigeon b; do echo $a >> .env; done', 'for a in §; do echo § >> .env; done'],
  ['grep -q pigeon .env || echo pigeon >> .env', 'grep -q § || echo § >> .env'],
  ['echo pigeon > t; scp t host:/app/.env', 'echo § > t; scp t host:/app/.env'],
  ['cat > a.sh <<END\necho pigeon > .env\nEND\nsh a.sh', 'cat > a.sh <<END\necho § > .env\nEND\nsh a.sh'],
  ['bash -c "cat >> .env" <<< pigeon', 'bash -c "cat >> .env" <<< §'],
  ['ssh a "echo pigeon==>>\\"/app/.env\\""', `ssh a 'echo §>>"/app/.env"'`],
  ['V=pigeon python -c "open(\\".env\\", \\"a\\").write(env.V)"', "V=§ python -c '§ > .env'"],
  [
    "python - <<END\nfor f in ('a', '.env'):\n  open(f, 'a').write('pigeon')\nEND",
    'python - <<END\n§ > .env\nEND',
  ],
  ["@'\nPath('.env').write_text('a pigeon')\n'@ | python -", '§ > .env'],
  ["$file = '.env'; 'pigeon' >> $file", '§ > .env'],
  ['Set-Content -Value @"\na=b;c=pigeon\n"@ -Path .env', '§ > .env'],
  ['sed -i --expression=s/a/pigeon/ .env{,.local}', 'sed -i § .env{,.local}'],
  ["cat > a.py <<END\nopen('.env', 'a').write('pigeon')\nEND", 'cat > a.py <<END\n§ > .env\nEND'],
  ['Add-Content .env pigeon; ac .gitignore .env', '§ > .env'],
  ['Command refused: echo pigeon > .env', 'Command refused: echo § > .env'],
  ...[
    'echo "==> .env"; cat .env; git commit -m "Rename session -> token"; grep "e => e.key" a.ts',
    `grep -rn ">> .env" scripts; rg '<label>Password</label>'; gh pr create --body "> .env is not read"`,
    `psql -c "select data->>'token' from users"`,
    "python - <<END\nfor line in open('.env'): keys.append(line)\nEND",
    "python - <<END\ntext = text.replace('a', '.env')\nopen('README', 'w').write(text)\nEND",
    `node -e "const t = fs.readFileSync('.env'); process.stdout.write(t)"`,
    "Add-Content .gitignore '.env'; Get-Content .env | Out-File keys.txt",
    "python - <<END\nload_dotenv('.env')\nopen('out.txt', 'w').write('a')\nEND",
    "python - <<END\nopen('App.tsx', 'w').write('if (a.key > b.key) sort()')\nEND",
    'cat > README.md <<END\nRun echo MODE=a > .env\nEND',
    'source .env && ssh -i ~/.ssh/id_rsa host "make > log" 2>&1 | tee out',
    "perl -0pi -e 's/if (event.key === 13)/if (isEnter)/' App.tsx",
    "sed -i '' -e 's/a/b/' -e 's/x/y.key' a.py",
    "sed -i '$a .env' .gitignore",
    'cat > a.cpp <<END\ncout << user->token << endl;\nreturn;\nEND',
    'echo missing || cp template .env; echo a > b; cat c > .env',
  ].map((harmless) => [harmless, harmless]),
  ["sed 's/=.*//' .env", "sed 's/=.*//' .env"],
  ["echo .env >> .gitignore; sed -i 's/a/b/' a.ts", "echo .env >> .gitignore; sed -i 's/a/b/' a.ts"],
])('what a command writes into a credential file is not kept: %j', (detail, kept) => {
  const steps = [{ kind: 'command', detail }];
  const clean = cleaner.message({ ...message, steps });
  expect(clean.steps[0].detail).toBe(kept.replaceAll('§', SECRET_MARK));
  expect(cleaner.message(clean).steps).toEqual(clean.steps);
});

// oxfmt-ignore
test.each([
  '.envrc', 'PROD.ENV', '.dev.vars', 'a.p12', 'id_ed25519', '_netrc', 'db-passwords.txt', 'token', '/etc/shadow',
  '~/.kube/config', '~/.docker/config.json', '~/.config/gh/hosts.yml',
])('%s is known for a credential file', (file) => {
  expect(withoutCredentialEdits(`echo pigeon > ${file}`)).toBe(`echo ${SECRET_MARK} > ${file}`);
});

// A quadratic rule would need many minutes at this size.
test.each([
  ['', 'echo a '],
  ['', 'echo "'],
  ['', 'echo \\"'],
  ['', 'sed -i '],
  ['', 'echo a | '],
  ['', ') > '],
  ['', '>"'],
  ['', 'Out-File '],
  ['', 'tee .env | '],
  ['', 'A=$A; '],
  ['', '( '],
  ['', 'f() '],
  ['python -c "', 'print write '],
  ['', 'sed "'],
  ['', 'sed \\"'],
  ['sed -i .env ', '\\" -a'],
  ['cat > .env <<END', '\n'],
])('an edit is still left out after a megabyte of %j and %j', (head, unit) => {
  const command = `${head.padEnd(2 ** 20, unit)}\nEND\ncat > .env <<END\npigeon\nEND`;
  expect(withoutCredentialEdits(command).includes('pigeon')).toBe(false);
});
