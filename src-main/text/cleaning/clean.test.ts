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
  ["sed 's/=.*//' .env", "sed 's/=.*//' .env"],
  ["echo .env >> .gitignore; sed -i 's/a/b/' a.ts", "echo .env >> .gitignore; sed -i 's/a/b/' a.ts"],
])('what a command writes into a credential file is not kept: %j', (detail, kept) => {
  const steps = [{ kind: 'command', detail }];
  const clean = cleaner.message({ ...message, role: 'tools', text: '', steps });
  expect(clean.steps[0].detail).toBe(kept.replace('§', SECRET_MARK));
  expect(cleaner.message(clean).steps).toEqual(clean.steps);
});

// A quadratic rule would need many minutes at this size.
test.each([
  ['', 'echo a '],
  ['', 'echo "'],
  ['', 'echo \\"'],
  ['', 'sed -i '],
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
