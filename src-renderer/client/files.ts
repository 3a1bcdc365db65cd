import type { Input } from '#shared/api/index.ts';
import { toastError } from '../ui/toast.ts';
import { call } from './client.ts';

/** Opens the system's picker. Null if the user cancels, or if it fails, which a toast then says. */
export function choosePath(request: Input<'desktop.choosePath'>): Promise<string | null> {
  return call('desktop.choosePath', request).catch((error: unknown) => {
    toastError(error);
    return null;
  });
}

export function showFile(path: string): void {
  call('desktop.showFile', { path }).catch(toastError);
}
