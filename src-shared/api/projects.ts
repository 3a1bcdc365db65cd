import { z } from 'zod';
import { ProjectName } from './chats.ts';
import { command, OWNER, OWNER_ANYWHERE, query, returns } from './operation.ts';

/** A full path in any system's spelling: it may name a folder in WSL, or one that no longer exists. */
export const ABSOLUTE_PATH = /^(?:\/|\\\\|[a-z]:[\\/])/i;
export const Folder = z.string().max(4096).regex(ABSOLUTE_PATH, 'Give the full path of the folder.');

const ProjectId = z.string().min(1).max(200);

export interface Project {
  id: string;
  name: string;
  /** Kept from the agents and from models. */
  private: boolean;
  /** Archived chats are not counted. */
  chats: number;
  notes: number;
}

export const projectOperations = {
  'projects.list': query({
    summary: 'List projects by name.',
    input: z.object({}),
    output: returns<Project[]>(),
    callers: OWNER_ANYWHERE,
  }),
  'projects.create': command({
    summary: 'Create a project, or find the one that has this name.',
    input: z.object({ name: ProjectName }),
    output: returns<{ id: string }>(),
    callers: OWNER,
  }),
  'projects.rename': command({
    summary: 'Rename a project.',
    input: z.object({ project: ProjectId, name: ProjectName }),
    callers: OWNER,
  }),
  'projects.setPrivate': command({
    summary: 'Keep a project from the agents and from models, or stop doing so.',
    input: z.object({ project: ProjectId, private: z.boolean() }),
    callers: OWNER,
  }),
  'projects.remove': command({
    summary: 'Remove a project and its folder links. Its chats and notes stay, in no project.',
    input: z.object({ project: ProjectId }),
    callers: OWNER,
  }),
};
