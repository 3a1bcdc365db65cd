export const assistantOperations = {};
