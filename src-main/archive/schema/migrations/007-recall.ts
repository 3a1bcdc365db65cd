// `source` and `id` name a message or a note. Neither table holds text.
export default `
  -- What each session was given: stretches of its sources, as offsets into their text.
  CREATE TABLE recalls (
    session_id TEXT NOT NULL,
    at INTEGER NOT NULL,
    passage INTEGER NOT NULL,
    line INTEGER NOT NULL,
    source TEXT NOT NULL,
    start INTEGER NOT NULL,
    end INTEGER NOT NULL,
    PRIMARY KEY (session_id, source, at)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX chats_by_session ON chats (session_id);

  -- "Never recall this". Undoing it keeps the row, so that the undoing travels too.
  CREATE TABLE recall_marks (
    id TEXT PRIMARY KEY,
    withheld INTEGER NOT NULL DEFAULT 0,
    stamps TEXT NOT NULL DEFAULT '{}',
    revision INTEGER NOT NULL
  ) STRICT, WITHOUT ROWID;
`;
