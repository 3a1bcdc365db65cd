import { useState } from 'react';
import type { NoteSummary } from '#shared/api/notes.ts';
import { count } from '#shared/text.ts';
import { ProjectField } from '../projects/project-field.tsx';
import { Checkbox } from '../ui/choices.tsx';
import { CommandDialog } from '../ui/command-dialog.tsx';
import { FolderField } from '../ui/folder-field.tsx';

interface PlaceDialogProps {
  note: NoteSummary;
  /** The notes that the agent keeps in the same place, this one included. */
  siblings: NoteSummary[];
  onClose: () => void;
}

export function PlaceDialog({ note, siblings, onClose }: PlaceDialogProps) {
  const [folder, setFolder] = useState(note.folder ?? '');
  const [project, setProject] = useState(note.project ?? '');
  const [together, setTogether] = useState(note.unplacedUnder !== null);
  const [lifts, setLifts] = useState(false);
  const chosen = project.trim() || null;
  const isMoved = chosen !== note.project || (together && chosen !== null);
  const input = {
    notes: (together ? siblings : [note]).map(({ id }) => id),
    folder: folder.trim() || (note.folder ? null : undefined),
    // Left as it was, a note stays as private as it is, and with no project follows its folder's link.
    project: isMoved || lifts ? chosen : undefined,
  };
  return (
    <CommandDialog
      title={`Place ${note.name}`}
      label="Place"
      command="notes.place"
      input={input}
      onClose={onClose}
    >
      <FolderField label="Folder" value={folder} onChange={setFolder} autoFocus />
      <ProjectField label="Project" value={project} onChange={setProject} />
      {note.privateTo.some((id) => id !== note.projectId) && (
        <Checkbox isSelected={lifts || isMoved} isDisabled={isMoved} onChange={setLifts}>
          Stop keeping it private, unless this project is
        </Checkbox>
      )}
      {siblings.length > 1 && (
        <Checkbox isSelected={together} onChange={setTogether}>
          Also the {siblings.length === 2 ? 'other note' : count(siblings.length - 1, 'other note')} kept with
          it
        </Checkbox>
      )}
    </CommandDialog>
  );
}
