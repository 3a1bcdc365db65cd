import { FolderSearch } from 'lucide-react';
import { useState } from 'react';
import { showFile } from '../client/files.ts';
import { Button, IconButton } from '../ui/button.tsx';
import styles from './agents.module.css';

const FIRST_PROBLEMS = 5;
const MORE_PROBLEMS = 100;

export function ProblemList({ problems }: { problems: { path: string; cause: string }[] }) {
  const [shown, setShown] = useState(FIRST_PROBLEMS);
  if (problems.length === 0) return null;
  return (
    <ul className={styles.problems}>
      {problems.slice(0, shown).map(({ path, cause }) => (
        <li key={path + cause}>
          <div>
            {cause}
            <code>{path}</code>
          </div>
          <IconButton icon={FolderSearch} label="Show the file" size="small" onPress={() => showFile(path)} />
        </li>
      ))}
      {problems.length > shown && (
        <li>
          <Button variant="quiet" size="small" onPress={() => setShown(shown + MORE_PROBLEMS)}>
            Show more
          </Button>
        </li>
      )}
    </ul>
  );
}
