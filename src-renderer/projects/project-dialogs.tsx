import { useState } from 'react';
import type { Project } from '#shared/api/projects.ts';
import { LIMITS } from '#shared/model.ts';
import { findNamed } from '#shared/text.ts';
import { useOperation } from '../client/operations.ts';
import { Banner } from '../ui/banner.tsx';
import { CommandDialog } from '../ui/command-dialog.tsx';
import { TextField } from '../ui/text-field.tsx';

interface ProjectDialogProps {
  project: Project;
  onClose: () => void;
}

export function NewProjectDialog({
  onCreated,
  onClose,
}: {
  onCreated?: (name: string) => unknown;
  onClose: () => void;
}) {
  const [name, setName] = useState('');
  const { data: projects = [] } = useOperation('projects.list');
  const twin = findNamed(projects, name);
  return (
    <CommandDialog
      title="New project"
      label="Create"
      command="projects.create"
      input={name.trim() !== '' && !twin && { name }}
      onDone={() => onCreated?.(name)}
      onClose={onClose}
    >
      <NameField
        value={name}
        onChange={setName}
        error={twin && `There is already a project named ${twin.name}.`}
      />
    </CommandDialog>
  );
}

export function RenameProjectDialog({ project, onClose }: ProjectDialogProps) {
  const [name, setName] = useState(project.name);
  return (
    <CommandDialog
      title="Rename project"
      label="Rename"
      command="projects.rename"
      input={name.trim() !== '' && { project: project.id, name }}
      onClose={onClose}
    >
      <NameField value={name} onChange={setName} />
    </CommandDialog>
  );
}

export function RemoveProjectDialog({ project, onClose }: ProjectDialogProps) {
  return (
    <CommandDialog
      title={`Remove ${project.name}?`}
      label="Remove"
      command="projects.remove"
      input={{ project: project.id }}
      danger
      onClose={onClose}
    >
      <p>The project and its folder links are removed. Its chats and notes stay, in no project.</p>
      {project.private && (
        <Banner>
          They stay private, kept from all agents and models, until you move them. To release them all, switch
          off Private before you remove the project.
        </Banner>
      )}
    </CommandDialog>
  );
}

function NameField(props: { value: string; onChange: (name: string) => void; error?: string | undefined }) {
  return <TextField {...props} label="Name" maxLength={LIMITS.projectCharacters} autoFocus />;
}
