import { FolderOpen } from 'lucide-react';
import type { ReactNode } from 'react';
import { call } from '../client/client.ts';
import { useOperation } from '../client/operations.ts';
import { Button } from '../ui/button.tsx';
import { TextField } from '../ui/text-field.tsx';
import { toastError } from '../ui/toast.ts';
import styles from './projects.module.css';

interface FieldProps {
  label: string;
  value: string;
  onChange: (value: string) => void;
  description?: ReactNode;
  autoFocus?: boolean;
}

/** The path can be typed too, since the system's picker cannot reach a folder that is gone. */
export function FolderField(props: FieldProps) {
  async function browse() {
    const folder = await call('desktop.choosePath', { kind: 'folder', title: props.label });
    if (folder) props.onChange(folder);
  }
  return (
    <div className={styles.folderField}>
      <TextField {...props} mono />
      <Button icon={FolderOpen} onPress={() => void browse().catch(toastError)}>
        Browse…
      </Button>
    </div>
  );
}

const MOST_SUGGESTIONS = 8;

/** The name of a project, new or existing. */
export function ProjectField(props: FieldProps) {
  const { data: projects = [] } = useOperation('projects.list');
  const typed = props.value.trim().toLowerCase();
  const matches = ({ name }: { name: string }) => Number(name.toLowerCase().includes(typed));
  const isNew = typed !== '' && !projects.some(({ name }) => name.toLowerCase() === typed);
  const offered = projects.toSorted((a, b) => matches(b) - matches(a)).slice(0, MOST_SUGGESTIONS);
  return (
    <div className={styles.projectField}>
      <TextField
        {...props}
        maxLength={100}
        description={isNew ? 'This will be a new project.' : props.description}
      />
      {offered.length > 0 && (
        <div role="group" aria-label="Your projects" className={styles.choices}>
          {offered.map(({ id, name }) => (
            <Button key={id} size="small" onPress={() => props.onChange(name)}>
              {name}
            </Button>
          ))}
        </div>
      )}
    </div>
  );
}
