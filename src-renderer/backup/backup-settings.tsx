/** Settings → Backup. */
export function BackupSettings() {
  return null;
}
