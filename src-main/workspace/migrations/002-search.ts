export default `
  CREATE VIRTUAL TABLE message_index USING fts5 (terms, content = '', tokenize = 'ascii');
  INSERT INTO message_index (message_index, rank) VALUES ('secure-delete', 1);
`;
