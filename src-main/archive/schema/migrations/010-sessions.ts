// How far each of the agents' sessions has been read. It belongs to this computer, and holds no chat text.
export default `
  ALTER TABLE sources RENAME TO former_sources;
  CREATE TABLE sources (
    agent TEXT NOT NULL,
    session_id TEXT NOT NULL,
    version TEXT NOT NULL, -- A digest of the session's version before it was read
    size INTEGER NOT NULL,
    parser INTEGER NOT NULL,
    outcome TEXT NOT NULL, -- 'imported', 'failed', or why it was skipped
    due_at INTEGER, -- When to read again even if nothing changes. 0 after a reading that was cut short
    failures INTEGER NOT NULL,
    active_at INTEGER NOT NULL,
    seen_at INTEGER NOT NULL, -- When this version was first seen
    read_at INTEGER NOT NULL,
    awaits TEXT, -- The chat whose messages it inherits, until that is here
    exclusions TEXT, -- If any of it was left out for its folder: a digest of the exclusions at that time
    unknown_records INTEGER NOT NULL,

    -- These may spell out folders, so they are left out where that would keep a text that was removed everywhere.
    folder TEXT,
    paths TEXT, -- JSON: string[]
    problems TEXT, -- JSON: ImportProblem[]
    cursor TEXT, -- JSON, valid for its parser only
    UNIQUE (agent, session_id)
  ) STRICT;
  INSERT INTO sources
    SELECT agent, session_id, '', 0, parser, outcome, due_at, failures, active_at, seen_at, read_at, awaits,
      NULL, unknown_records, NULL, NULL, NULL, NULL
    FROM former_sources;
  DROP TABLE former_sources;
  CREATE INDEX sources_due ON sources (due_at) WHERE due_at IS NOT NULL;
  CREATE INDEX sources_waiting ON sources (awaits) WHERE awaits IS NOT NULL;
`;
