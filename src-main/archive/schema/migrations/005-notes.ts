export default `
  CREATE TABLE notes (
    key INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    source TEXT NOT NULL,
    kind TEXT NOT NULL CHECK (kind IN ('file', 'remembered')),
    device_id TEXT NOT NULL,

    -- Between two versions, the later one wins.
    name TEXT NOT NULL,
    text TEXT NOT NULL,
    updated_at INTEGER NOT NULL,

    -- Edited by the user, and stamped.
    folder TEXT,
    project_id TEXT,
    stamps TEXT NOT NULL DEFAULT '{}',

    revision INTEGER NOT NULL
  ) STRICT;

  -- The memory files of this computer, as they were when last read.
  CREATE TABLE note_files (
    path TEXT PRIMARY KEY,
    note_id TEXT,
    version TEXT NOT NULL,
    scope TEXT, -- The agent's name for the folder that it is about.
    problem TEXT
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX note_files_by_note ON note_files (note_id);

  -- A file's name can say as much as its text.
  CREATE TRIGGER forget_note_files AFTER INSERT ON tombstones WHEN new.kind = 'note' BEGIN
    DELETE FROM note_files WHERE note_id = new.id;
  END;
`;
