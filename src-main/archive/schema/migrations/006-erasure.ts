// None of these tables holds text.
export default `
  -- The deletion that can still be undone. Its rows are gone already, but other devices have not been told.
  CREATE TABLE pending_tombstones (
    kind TEXT NOT NULL,
    id TEXT NOT NULL,
    PRIMARY KEY (kind, id)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE forget_rules (
    digest TEXT PRIMARY KEY,
    key TEXT NOT NULL,
    length INTEGER NOT NULL,
    anchor INTEGER NOT NULL,
    fingerprint INTEGER NOT NULL,
    revision INTEGER NOT NULL
  ) STRICT, WITHOUT ROWID;

  -- Chats that lack a message which their agent's file may still hold.
  CREATE TABLE thinned_chats (id TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;

  -- The messages and notes that an answer of the assistant drew on.
  CREATE TABLE answer_sources (
    source TEXT NOT NULL,
    answer TEXT NOT NULL,
    number INTEGER NOT NULL, -- What the answer cites it by.
    PRIMARY KEY (source, answer)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX answer_sources_by_answer ON answer_sources (answer, number);

  -- The user's ticks on the Secrets screen. That of a note has the note's id, and for a kind its number of secrets.
  CREATE TABLE rotated_secrets (
    message TEXT NOT NULL,
    kind TEXT NOT NULL,
    PRIMARY KEY (message, kind)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX messages_with_secrets ON messages (at) WHERE secrets IS NOT NULL;
`;
