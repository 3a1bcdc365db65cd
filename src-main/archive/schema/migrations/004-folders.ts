// Paths differ between computers, so none of this travels. A `key` is a path in comparable form.
export default `
  CREATE TABLE folder_links (
    key TEXT NOT NULL,
    project_id TEXT NOT NULL,
    folder TEXT NOT NULL,
    PRIMARY KEY (key, project_id)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE excluded_folders (key TEXT PRIMARY KEY, folder TEXT NOT NULL) STRICT, WITHOUT ROWID;

  -- Sessions' folders in git worktrees, which are often removed, and the same level of their repositories.
  CREATE TABLE worktree_folders (folder TEXT PRIMARY KEY, twin TEXT NOT NULL) STRICT, WITHOUT ROWID;

  CREATE TABLE moved_folders (
    sequence INTEGER PRIMARY KEY,
    folder TEXT NOT NULL,
    moved_to TEXT NOT NULL
  ) STRICT;
`;
