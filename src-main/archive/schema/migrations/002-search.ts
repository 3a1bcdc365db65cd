// Contentless, without `contentless_delete`: that option leaves the terms of a deleted row in the index.
export default `
  CREATE VIRTUAL TABLE search_index USING fts5 (
    said, command, edit, read,
    content = '', columnsize = 0, tokenize = 'porter ascii'
  );
  INSERT INTO search_index (search_index, rank) VALUES ('secure-delete', 1), ('automerge', 8), ('hashsize', 16000000);
  CREATE VIRTUAL TABLE search_terms USING fts5vocab (search_index, instance);
`;
