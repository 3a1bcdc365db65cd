export const LONGEST_KEY = 200;

/** The name of a folder's directory under `projects`. It cannot be decoded, and several folders can share one. */
export function projectKey(folder: string): string {
  const key = folder.replace(/[^A-Za-z0-9]/g, '-');
  if (key.length <= LONGEST_KEY) return key;
  let hash = 0;
  for (let index = 0; index < folder.length; index++) hash = (hash * 31 + folder.charCodeAt(index)) | 0;
  return `${key.slice(0, LONGEST_KEY)}-${Math.abs(hash).toString(36)}`;
}
