export const securityOperations = {};
