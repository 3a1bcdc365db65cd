const NOW = "CAST(unixepoch('subsec') * 1000 AS INTEGER)";

/** Such a tool line holds all that it held before, and its length shows that it is the later. */
const HAS_ONLY_GROWN = "coalesce(instr(new.steps, rtrim(old.steps, ']') || ',') = 1, 0)";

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
  WHEN (new.role, new.at, new.text, new.steps) IS NOT (old.role, old.at, old.text, old.steps) AND NOT ${HAS_ONLY_GROWN}
  BEGIN
    INSERT INTO message_versions VALUES (old.key, 1) ON CONFLICT DO UPDATE SET version = version + 1;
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

const outdate = (type: string, id: string, position = 'NULL') => `
  UPDATE sync_pieces SET outdated = 1 WHERE NOT outdated AND key IN (
    SELECT piece FROM sync_holdings WHERE type = '${type}' AND id = ${id} AND coalesce(${position} BETWEEN first AND last, 1)
  );`;

const outdateEntry = outdate('chat', '(SELECT id FROM chats WHERE key = old.chat)', 'old.position');

// Triggers, because no way of changing or deleting text may leave the old text in the store.
const OUTDATING = `
  CREATE TRIGGER outdate_erased_entry AFTER DELETE ON entries BEGIN ${outdateEntry} END;
  CREATE TRIGGER outdate_moved_entry AFTER UPDATE OF position ON entries
  WHEN new.position != old.position BEGIN ${outdateEntry} END;

  CREATE TRIGGER outdate_erased_chat AFTER DELETE ON chats BEGIN ${outdate('chat', 'old.id')} END;
  CREATE TRIGGER outdate_title AFTER UPDATE OF agent_title, chosen_title ON chats
  WHEN old.agent_title != coalesce(new.agent_title, '') OR old.chosen_title != coalesce(new.chosen_title, '')
  BEGIN ${outdate('chat', 'old.id')} END;

  CREATE TRIGGER outdate_erased_note AFTER DELETE ON notes BEGIN ${outdate('note', 'old.id')} END;
  CREATE TRIGGER outdate_note AFTER UPDATE OF name, text ON notes
  WHEN (new.name, new.text) != (old.name, old.text) BEGIN ${outdate('note', 'old.id')} END;

  CREATE TRIGGER outdate_message AFTER UPDATE OF text, steps ON messages
  WHEN (new.text, new.steps) IS NOT (old.text, old.steps) AND NOT ${HAS_ONLY_GROWN} BEGIN
    UPDATE sync_pieces SET outdated = 1 WHERE NOT outdated AND key IN (
      SELECT piece FROM entries JOIN chats ON chats.key = chat JOIN sync_holdings AS held ON type = 'chat' AND held.id = chats.id
      WHERE message = old.key AND position BETWEEN first AND last
    );
  END;
`;

export default `
  ${VERSIONS}

  -- Chats whose stand-in messages have given way to the originals.
  CREATE TABLE outgrown_chats (
    id TEXT PRIMARY KEY,
    stamps TEXT NOT NULL DEFAULT '{}',
    revision INTEGER NOT NULL
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE devices (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    recipient TEXT NOT NULL, -- Its own age public key, to which new account keys are sent.
    membership TEXT, -- Derived from the account key that it was last given.
    confirmed TEXT NOT NULL, -- The folder that it uses and the pieces of erasures that it has applied.
    unreadable TEXT NOT NULL, -- The pieces that it found damaged. Both lists are separated by spaces.
    seen_at INTEGER NOT NULL,
    stamps TEXT NOT NULL DEFAULT '{}',
    revision INTEGER NOT NULL
  ) STRICT, WITHOUT ROWID;

  -- Or a stolen computer could put its own key under another's name, and be sent the key that shuts it out.
  CREATE TRIGGER keep_recipient BEFORE UPDATE OF recipient ON devices BEGIN SELECT RAISE(IGNORE); END;

  -- The objects in the store, as this computer knows them. sync/ledger.ts explains the states.
  CREATE TABLE sync_pieces (
    key INTEGER PRIMARY KEY AUTOINCREMENT,
    path TEXT NOT NULL UNIQUE,
    state TEXT NOT NULL CHECK (state IN ('writing', 'live', 'missing', 'rejected', 'retired', 'lingering')),
    characters INTEGER NOT NULL DEFAULT 0,
    outdated INTEGER NOT NULL DEFAULT 0,
    since INTEGER,
    retry_at INTEGER,
    problem TEXT
  ) STRICT;

  -- What each piece holds. For a chat, first and last are positions.
  CREATE TABLE sync_holdings (
    piece INTEGER NOT NULL,
    type TEXT NOT NULL,
    id TEXT NOT NULL,
    first INTEGER,
    last INTEGER,
    PRIMARY KEY (piece, type, id)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX sync_holdings_by_id ON sync_holdings (id);

  -- What is yet to be sent.
  CREATE TABLE sync_outbox (
    type TEXT NOT NULL,
    id TEXT NOT NULL,
    first INTEGER,
    last INTEGER,
    PRIMARY KEY (type, id)
  ) STRICT, WITHOUT ROWID;

  CREATE INDEX tombstones_by_revision ON tombstones (revision);
  ${OUTDATING}
`;
