export const projectOperations = {};
