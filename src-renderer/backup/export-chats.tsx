/** Asks where and how to save these chats. Loaded on first use. */
export function askToExport(_chats: string[]): void {}
