/** Resolves to whether they were deleted. Loaded on first use. */
export async function askToDelete(_ids: {
  messages?: string[];
  chats?: string[];
  notes?: string[];
}): Promise<boolean> {
  return false;
}

/** "Remove everywhere", for text selected in the reader. */
export function askToForget(_text: string): void {}
