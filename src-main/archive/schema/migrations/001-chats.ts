// `id` names a thing on every device; `key` is its row number on this one. Times are Unix milliseconds.
export default `
  CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT, WITHOUT ROWID;
  INSERT INTO settings VALUES ('device-id', json_quote(lower(hex(randomblob(8)))));

  CREATE TABLE projects (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    private INTEGER NOT NULL DEFAULT 0,
    removed INTEGER NOT NULL DEFAULT 0,
    stamps TEXT NOT NULL DEFAULT '{}',
    revision INTEGER NOT NULL
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE chats (
    key INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    source TEXT NOT NULL,
    session_id TEXT,
    device_id TEXT NOT NULL,
    parent_id TEXT,
    folder TEXT,
    branch TEXT,
    model TEXT,
    unattended INTEGER NOT NULL DEFAULT 0,
    prompts_only INTEGER NOT NULL DEFAULT 0,
    agent_title TEXT,

    -- Edited by the user, and stamped.
    chosen_title TEXT,
    project_id TEXT,
    pinned INTEGER NOT NULL DEFAULT 0,
    archived INTEGER NOT NULL DEFAULT 0,
    stamps TEXT NOT NULL DEFAULT '{}',

    -- Derived from the messages.
    prompt_title TEXT,
    started_at INTEGER NOT NULL DEFAULT 0,
    updated_at INTEGER NOT NULL DEFAULT 0,
    message_count INTEGER NOT NULL DEFAULT 0,
    title TEXT GENERATED ALWAYS AS (coalesce(chosen_title, agent_title, prompt_title, 'Untitled chat')),

    revision INTEGER NOT NULL
  ) STRICT;
  CREATE INDEX chats_by_activity ON chats (updated_at);
  CREATE INDEX chats_by_revision ON chats (revision);
  CREATE INDEX chats_as_listed ON chats (archived, pinned, updated_at, started_at, project_id, source, unattended);
  CREATE INDEX chats_by_parent ON chats (parent_id) WHERE parent_id IS NOT NULL;

  -- One row for each message, however many chats hold it.
  CREATE TABLE messages (
    key INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    role TEXT NOT NULL,
    at INTEGER NOT NULL,
    secrets TEXT, -- JSON: the kinds of secret that were removed
    text TEXT NOT NULL,
    steps TEXT -- JSON: ToolStep[]
  ) STRICT;
  CREATE INDEX message_roles ON messages (key, role, at); -- Lays out and dates a long chat without reading its text.

  -- A message's place in a chat.
  CREATE TABLE entries (
    chat INTEGER NOT NULL,
    position INTEGER NOT NULL,
    message INTEGER NOT NULL,
    undone INTEGER NOT NULL,
    revision INTEGER NOT NULL,
    PRIMARY KEY (chat, position, message)
  ) STRICT, WITHOUT ROWID;
  CREATE UNIQUE INDEX entries_by_message ON entries (message, chat);

  -- Kept for ever, and free of text. A 'title' is a chat's agent title, under the chat's id.
  CREATE TABLE tombstones (
    kind TEXT NOT NULL CHECK (kind IN ('message', 'chat', 'title', 'note')),
    id TEXT NOT NULL,
    revision INTEGER NOT NULL,
    PRIMARY KEY (kind, id)
  ) STRICT, WITHOUT ROWID;
`;
