export const handoffOperations = {};
