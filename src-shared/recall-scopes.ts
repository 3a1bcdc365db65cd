export const SCOPE_NAMES = { all: 'All projects', project: 'The current project only' } as const;
export type RecallScope = keyof typeof SCOPE_NAMES;
export const RECALL_SCOPES = Object.keys(SCOPE_NAMES) as [RecallScope, ...RecallScope[]];
