export const backupOperations = {};
