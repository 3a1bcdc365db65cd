export const syncOperations = {};
