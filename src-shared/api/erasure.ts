export const erasureOperations = {};
