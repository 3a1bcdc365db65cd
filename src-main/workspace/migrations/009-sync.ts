const NOW = "CAST(unixepoch('subsec') * 1000 AS INTEGER)";

/** A fact that changes without a stamp, as the agent's title does, gets one. Filling in an unknown needs none. */
const stampChanges = (field: string) => `
  CREATE TRIGGER stamp_${field} AFTER UPDATE OF ${field} ON chats
  WHEN old.${field} IS NOT NULL AND new.${field} IS NOT old.${field} AND new.stamps = old.stamps BEGIN
    UPDATE chats SET stamps = json_set(stamps, '$.${field}',
      json_array(max(${NOW}, coalesce(stamps ->> '$.${field}[0]', 0) + 1), '')) WHERE key = new.key;
  END;`;

const VERSIONS = `
  -- Few messages ever change. Those that do get a version, so that every device keeps the same one.
  CREATE TABLE message_versions (message INTEGER PRIMARY KEY, version INTEGER NOT NULL) STRICT;
  CREATE TRIGGER version_messages AFTER UPDATE OF role, at, text, steps ON messages
  WHEN (new.role, new.at, new.text, new.steps) IS NOT (old.role, old.at, old.text, old.steps) BEGIN
    INSERT INTO message_versions VALUES (old.key, coalesce(json_array_length(old.steps), 0) * 1000 + 1)
    ON CONFLICT DO UPDATE SET version = max(version + 1, excluded.version);
  END;

  CREATE TABLE entry_versions (
    chat INTEGER NOT NULL,
    message INTEGER NOT NULL,
    version INTEGER NOT NULL,
    PRIMARY KEY (chat, message)
  ) STRICT, WITHOUT ROWID;
  CREATE TRIGGER version_entries AFTER UPDATE OF position, undone ON entries
  WHEN (new.position, new.undone) != (old.position, old.undone) BEGIN
    INSERT INTO entry_versions VALUES (old.chat, old.message, 1) ON CONFLICT DO UPDATE SET version = version + 1;
  END;

  ${['agent_title', 'chosen_title', 'folder', 'branch', 'model', 'parent_id', 'unattended'].map(stampChanges).join('')}
`;

export default `
  ${VERSIONS}

  CREATE TABLE devices (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    recipient TEXT NOT NULL, -- Its own age public key, to which new account keys are sent.
    membership TEXT, -- Derived from the account key that it was last given.
    confirmed TEXT NOT NULL, -- The pieces of erasures that it has applied, separated by spaces.
    seen_at INTEGER NOT NULL,
    stamps TEXT NOT NULL DEFAULT '{}',
    revision INTEGER NOT NULL
  ) STRICT, WITHOUT ROWID;
`;
