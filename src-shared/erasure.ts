/** A shorter text would match all over the place, and its rule would give it away. */
export const SHORTEST_FORGOTTEN = 6;

export const UNDO_SECONDS = 10;
