import { FolderSymlink, Lock, Pencil, Trash2 } from 'lucide-react';
import type { FolderSummary, Project } from '#shared/api/projects.ts';
import { call } from '../client/client.ts';
import { perform } from '../client/operations.ts';
import { openDialog } from '../ui/overlays.ts';
import type { Action } from '../ui/overlays.ts';
import { EraseDialog, ExcludeDialog, LinkDialog, RelinkDialog } from './folder-dialogs.tsx';
import { NewProjectDialog, RemoveProjectDialog, RenameProjectDialog } from './project-dialogs.tsx';

export async function projectMenuById(id: string): Promise<Action[][]> {
  const project = (await call('projects.list')).find((each) => each.id === id);
  return project ? projectMenu(project) : [];
}

export function projectMenu(project: Project): Action[][] {
  const rename = () => openDialog((close) => <RenameProjectDialog project={project} onClose={close} />);
  const remove = () => openDialog((close) => <RemoveProjectDialog project={project} onClose={close} />);
  const togglePrivate = () =>
    perform('projects.setPrivate', { project: project.id, private: !project.private });
  return [
    [
      { label: 'Rename…', icon: Pencil, run: rename },
      { label: 'Link a folder…', icon: FolderSymlink, run: () => askToLink({ project: project.name }) },
    ],
    [{ label: 'Private', icon: Lock, checked: project.private, run: togglePrivate }],
    [{ label: 'Remove…', icon: Trash2, danger: true, run: remove }],
  ];
}

export function askForNewProject(onCreated?: (name: string) => unknown): void {
  openDialog((close) => <NewProjectDialog onCreated={onCreated} onClose={close} />);
}

export function askToLink({ folder = '', project = '' } = {}): void {
  openDialog((close) => <LinkDialog folder={folder} project={project} onClose={close} />);
}

export function askWhereFolderIs(folder: string): void {
  openDialog((close) => <RelinkDialog folder={folder} onClose={close} />);
}

export function askToExclude(folder = ''): void {
  openDialog((close) => <ExcludeDialog folder={folder} onClose={close} />);
}

export function askToErase(summary: FolderSummary): void {
  openDialog((close) => <EraseDialog folder={summary.folder} contents={summary} onClose={close} />);
}
