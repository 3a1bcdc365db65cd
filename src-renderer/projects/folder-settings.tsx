/** Settings → Folders. */
export function FolderSettings() {
  return null;
}
