import { FolderOpen } from 'lucide-react';
import type { ComponentProps } from 'react';
import { choosePath } from '../client/files.ts';
import { useOperation } from '../client/operations.ts';
import { Button } from './button.tsx';
import { TextField } from './text-field.tsx';
import styles from './folder-field.module.css';

/** The path can be typed too, since the system's picker cannot reach a folder that is gone. */
export function FolderField(
  props: ComponentProps<typeof TextField> & { onChange: (folder: string) => void },
) {
  const home = useOperation('desktop.home').data ?? '~';
  const type = (typed: string) => props.onChange(typed.replace(/^~(?=[\\/])/, () => home));

  async function browse() {
    const folder = await choosePath({ kind: 'folder', title: props.label });
    if (folder) props.onChange(folder);
  }
  return (
    <div className={styles.folderField}>
      <TextField {...props} mono onChange={type} />
      <Button icon={FolderOpen} onPress={() => void browse()}>
        Browse…
      </Button>
    </div>
  );
}
