import { useState } from 'react';
import type { Project } from '#shared/api/projects.ts';
import { Banner } from '../ui/banner.tsx';
import { TextField } from '../ui/text-field.tsx';
import { CommandDialog } from './command-dialog.tsx';

interface ProjectDialogProps {
  project: Project;
  close: () => void;
}

export function NewProjectDialog({
  onCreated,
  close,
}: {
  onCreated?: (name: string) => unknown;
  close: () => void;
}) {
  const [name, setName] = useState('');
  return (
    <CommandDialog
      title="New project"
      label="Create"
      command="projects.create"
      input={name.trim() !== '' && { name }}
      onDone={() => onCreated?.(name)}
      close={close}
    >
      <TextField label="Name" value={name} onChange={setName} maxLength={100} autoFocus />
    </CommandDialog>
  );
}

export function RenameProjectDialog({ project, close }: ProjectDialogProps) {
  const [name, setName] = useState(project.name);
  return (
    <CommandDialog
      title="Rename project"
      label="Rename"
      command="projects.rename"
      input={name.trim() !== '' && { project: project.id, name }}
      close={close}
    >
      <TextField label="Name" value={name} onChange={setName} maxLength={100} autoFocus />
    </CommandDialog>
  );
}

export function RemoveProjectDialog({ project, close }: ProjectDialogProps) {
  return (
    <CommandDialog
      title={`Remove ${project.name}?`}
      label="Remove"
      command="projects.remove"
      input={{ project: project.id }}
      danger
      close={close}
    >
      <p>The project and its folder links are removed. Its chats and notes stay, in no project.</p>
      {project.private && (
        <Banner tone="warning">
          They will no longer be private, so agents and models can be shown them.
        </Banner>
      )}
    </CommandDialog>
  );
}
