// How far each of the agents' sessions has been read. It belongs to this computer, and holds no chat text.
export default `
  CREATE TABLE sources (
    agent TEXT NOT NULL,
    session_id TEXT NOT NULL,
    files TEXT NOT NULL, -- JSON: SessionFile[], as they were before they were read
    parser INTEGER NOT NULL,
    outcome TEXT NOT NULL, -- 'imported', 'failed', or why it was skipped
    due_at INTEGER, -- When to read again even if the files do not change. 0 after a reading that was cut short
    failures INTEGER NOT NULL,
    folder TEXT,
    active_at INTEGER NOT NULL,
    seen_at INTEGER NOT NULL, -- When the files were first seen as they are
    read_at INTEGER NOT NULL,
    generation INTEGER NOT NULL, -- Of the agent's format
    awaits TEXT, -- The chat whose messages it inherits, until that is here
    unknown_records INTEGER NOT NULL,
    problems TEXT, -- JSON: ImportProblem[]
    cursor TEXT, -- JSON, valid for its parser only
    UNIQUE (agent, session_id)
  ) STRICT;
  CREATE INDEX sources_due ON sources (due_at) WHERE due_at IS NOT NULL;
  CREATE INDEX sources_waiting ON sources (awaits) WHERE awaits IS NOT NULL;
`;
