export default `
  -- The private projects that it is kept for, besides its own. projects/privacy.ts has the form. Stamped.
  ALTER TABLE chats ADD COLUMN kept_for TEXT;
  ALTER TABLE notes ADD COLUMN kept_for TEXT;
  CREATE INDEX chats_kept ON chats (kept_for) WHERE kept_for IS NOT NULL;
  -- Links are matched against the disk, which SQL cannot do.
  INSERT INTO settings SELECT 'privacy-owed', 'true' WHERE EXISTS (SELECT 1 FROM projects WHERE private);

  -- Where a path holds text that was removed everywhere, \`key\` is a digest, and \`alias\` the key of what is left.
  ALTER TABLE folder_links ADD COLUMN alias TEXT;
  ALTER TABLE excluded_folders ADD COLUMN alias TEXT;
  ALTER TABLE moved_folders ADD COLUMN digest TEXT; -- Of the key of such a \`folder\`.

  -- The folder moved at some time between these two.
  ALTER TABLE moved_folders ADD COLUMN earliest INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE moved_folders ADD COLUMN latest INTEGER NOT NULL DEFAULT 8640000000000000;
  UPDATE moved_folders SET latest = CAST(unixepoch('subsec') * 1000 AS INTEGER);

  -- JSON: while its folder is unknown, the folders that it may be in.
  ALTER TABLE note_files ADD COLUMN guesses TEXT;
`;
