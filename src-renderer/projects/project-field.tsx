import { Lock } from 'lucide-react';
import { LIMITS } from '#shared/model.ts';
import { findNamed } from '#shared/text.ts';
import { useOperation } from '../client/operations.ts';
import { Button } from '../ui/button.tsx';
import { TextField } from '../ui/text-field.tsx';
import styles from './projects.module.css';

interface ProjectFieldProps {
  label: string;
  value: string;
  onChange: (value: string) => void;
  autoFocus?: boolean;
}

const MOST_SUGGESTIONS = 8;

/** The name of a project, new or existing. */
export function ProjectField(props: ProjectFieldProps) {
  const { data: projects = [] } = useOperation('projects.list');
  const typed = props.value.trim().toLowerCase();
  const matches = ({ name }: { name: string }) => Number(name.toLowerCase().includes(typed));
  const named = findNamed(projects, props.value);
  const offered = projects.toSorted((a, b) => matches(b) - matches(a)).slice(0, MOST_SUGGESTIONS);
  return (
    <div className={styles.projectField}>
      <TextField
        {...props}
        maxLength={LIMITS.projectCharacters}
        description={
          named ? named.private && 'This project is private.' : typed !== '' && 'This will be a new project.'
        }
      />
      {offered.length > 0 && (
        <div role="group" aria-label="Your projects" className={styles.choices}>
          {offered.map(({ id, name, private: isPrivate }) => (
            <Button key={id} size="small" onPress={() => props.onChange(name)}>
              {isPrivate && <Lock role="img" aria-label="Private" />}
              <span className="truncate">{name}</span>
            </Button>
          ))}
        </div>
      )}
    </div>
  );
}
