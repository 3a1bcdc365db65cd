import { expect, test } from 'vitest';
import { LIMITS, SECRET_MARK } from '#shared/model.ts';
import { createCleaner } from './clean.ts';
import { withoutCredentialEdits } from './credential-edits.ts';

const cleaner = createCleaner([]);
const message = { id: 'm', position: 0, role: 'user', at: 0 } as const;

test.each([
  ['a '.repeat(LIMITS.messageCharacters), 0, '50,100'],
  ['A short beginning', 5_000_000, '5,000,000'],
])(
  'a shortened message says what is missing, once, and keeps its note of images',
  (start, omitted, missing) => {
    const clean = cleaner.message({ ...message, text: `${start} [2 images attached]`, omitted });
    expect(clean.text.split('\n\n')[1]).toBe(`[${missing} more characters left out] [2 images attached]`);
    expect(clean.text.length).toBeLessThanOrEqual(LIMITS.messageCharacters);
    expect(cleaner.message(clean)).toEqual(clean);
  },
);

test.each([
  ["cat > .env <<'END'\nMODE=pigeon\nPORT=1\nEND\nmake", "cat > .env <<'END'\n§\nEND\nmake"],
  ['cat <<END | sudo tee -a /etc/app/secrets.yml\npigeon', 'cat <<END | sudo tee -a /etc/app/secrets.yml\n§'],
  ['echo "a > b; pigeon" >> "$HOME/.pgpass" && ls', 'echo § >> "$HOME/.pgpass" && ls'],
  ["printf 'MODE=%s' pigeon | tee .env.local", 'printf § | tee .env.local'],
  [`ssh host "sed -i 's|MODE=.*|MODE=pigeon|' app/.env"`, `ssh host "sed -i '§' app/.env"`],
  ['cat > a.txt <<A\nstays\nA\ncat > .env <<B\npigeon\nB', 'cat > a.txt <<A\nstays\nA\ncat > .env <<B\n§\nB'],
  ['cat > a <<A\nA\ncat > .env <<B\npigeon\nB', 'cat > a <<A\nA\ncat > .env <<B\n§\nB'],
  ['wc <<< word\ncat > .env <<B\npigeon\nB', 'wc <<< word\ncat > .env <<B\n§\nB'],
  ['ssh host <<A\ncat > .env <<B\npigeon\nB\nA', 'ssh host <<A\ncat > .env <<B\n§\nB\nA'],
  ['cat >> .env <<< "MODE=pigeon"\nmake', "cat >> .env <<< '§'\nmake"],
  ['echo pigeon \\\n  > .env', 'echo § > .env'],
  ['sh -c "echo \\"pigeon\\" > .env"', 'sh -c "echo § > .env"'],
  ["sed -E -i 's/MODE=.*/MODE=pigeon/' .env", "sed -E -i '§' .env"],
  ["sed -i '$a MODE=pigeon' .env && make", "sed -i '§' .env && make"],
  ["sed -i '' -e '/^PORT/a\\\nMODE=pigeon' \".env\"", `sed -i '' -e '§' ".env"`],
  ['sed -i.bak "/^MODE=/c MODE=pigeon" .env', "sed -i.bak '§' .env"],
  ['sed -i s/MODE=.*/MODE=pigeon/ ~/.aws/config', "sed -i '§' ~/.aws/config"],
  ["perl -pi -e 's/MODE=.*/MODE=pigeon/' .env", "perl -pi -e '§' .env"],
  ['sh -c "sed -i \\"s/a/b/; s/c/pigeon/\\" .env"', `sh -c "sed -i '§' .env"`],
  ["gsed -i 's|KEY=.*|pigeon/.ssh/id|' .env* 2>/dev/null", "gsed -i '§' .env* 2>/dev/null"],
  ["sed 's/MODE=.*/MODE=pigeon/' .env.example > .env", "sed '§' .env.example > .env"],
  [
    '{\n  echo "MODE=pigeon"\n  echo PORT=1\n} >> .env\necho done',
    '{\n  echo §\n  echo §\n} >> .env\necho done',
  ],
  ["(cd app; sed -i 's/a/pigeon/' .env)", "(cd app; sed -i '§' '§'"],
  [`ssh a "sed -i 's/a/pigeon/' .env" && ssh a "make"`, `ssh a "sed -i '§' '§'"`],
  [String.raw`ssh a 'sed -i '\''s/a/pigeon/'\'' .env'`, "ssh a 'sed -i '§'"],
  ['(echo MODE=pigeon; date) > .env', '(echo §; date) > .env'],
  ['for a in A B; do echo "$a=pigeon"; done | tee .env', 'for a in A B; do echo §; done | tee .env'],
  ['echo Start; echo ID=$(uuidgen) >> .env', 'echo Start; echo § >> .env'],
  ['echo pigeon | base64 -d > key.pem', 'echo § | base64 -d > key.pem'],
  ["echo pigeon | ssh host 'cat >> .env'", "echo § | ssh host 'cat >> .env'"],
  ['echo pigeon > "My App/.env"', 'echo § > "My App/.env"'],
  ['echo pigeon > "$APP"/.env', 'echo § > "$APP"/.env'],
  ['cat > $(pwd)/.env <<END-OF\npigeon\nEND-OF\nmake', 'cat > $(pwd)/.env <<END-OF\n§\nEND-OF\nmake'],
  ['Add-Content -Path ".env" -Value "MODE=pigeon"', `Add-Content -Path ".env" -Value '§'`],
  ['@"\nMODE=pigeon\n"@ | Out-File .env', "@'§'@ | Out-File .env"],
  ...[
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
  const clean = cleaner.message({ ...message, role: 'tools', text: '', steps });
  expect(clean.steps[0].detail).toBe(kept.replaceAll('§', SECRET_MARK));
  expect(cleaner.message(clean).steps).toEqual(clean.steps);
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
  ['', 'sed "'],
  ['', 'sed \\"'],
  ['sed -i .env ', '\\" -a'],
  ['cat > .env <<END', '\n'],
])('an edit is still left out after a megabyte of %j and %j', (head, unit) => {
  const command = `${head.padEnd(2 ** 20, unit)}\nEND\ncat > .env <<END\npigeon\nEND`;
  expect(withoutCredentialEdits(command).includes('pigeon')).toBe(false);
});

test('a message may hold any number of secrets', () => {
  const kinds = Array(200_000).fill('Password');
  const finding = createCleaner([], () => ({ text: SECRET_MARK, kinds }));
  expect(finding.message({ ...message, text: 'A table of users' }).secrets).toHaveLength(kinds.length);
});
