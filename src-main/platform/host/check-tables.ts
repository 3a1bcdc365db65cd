/** The check that nobody asked for. A scrub waits for queries to end, so it makes one for each table. */
export async function checkTables(checkNext: (after: string) => Promise<string | null>): Promise<void> {
  for (let after: string | null = ''; after !== null;) after = await checkNext(after);
}
