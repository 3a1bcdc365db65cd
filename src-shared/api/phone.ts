export const phoneOperations = {};
