import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { headOf } from '../reading/headed-files.ts';
import { asObject, parseObject } from '../reading/json.ts';
import { describeFile } from '../reading/session-files.ts';

/** A session names its folder only by a hash, which is matched against the folders that Gemini has noted. */
export class ProjectFolders {
  readonly #byRoot = new Map<string, Map<string, string>>();

  of(file: string, hash = ''): string | undefined {
    const project = path.resolve(file, '../..');
    const own = folderNotedIn(project);
    if (own && hashOf(own) === hash) return own;
    const root = path.resolve(project, '../..');
    const known = this.#byRoot.get(root) ?? new Map(foldersNotedIn(root).map((each) => [hashOf(each), each]));
    this.#byRoot.set(root, known);
    return known.get(hash) ?? own;
  }

  forget(): void {
    this.#byRoot.clear();
  }
}

function hashOf(folder: string): string {
  return createHash('sha256').update(folder).digest('hex');
}

function folderNotedIn(project: string): string | undefined {
  return headOf(path.join(project, '.project_root')).trim() || undefined;
}

function foldersNotedIn(root: string): string[] {
  const [index, projects] = [path.join(root, 'projects.json'), path.join(root, 'tmp')];
  const listed = describeFile(index) && parseObject(fs.readFileSync(index, 'utf8').trim());
  return [
    ...Object.keys(asObject(listed?.projects)),
    ...fs.readdirSync(projects).flatMap((name) => folderNotedIn(path.join(projects, name)) ?? []),
  ];
}
