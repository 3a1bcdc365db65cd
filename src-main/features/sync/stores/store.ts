import { AfterwordError } from '#shared/errors.ts';

/** Far above any piece that we write. It keeps a planted file from filling the memory. */
export const LARGEST_OBJECT_BYTES = 64 * 2 ** 20;

/** A place that keeps bytes under paths of the form `name` or `folder/name`. */
export interface Store {
  /** The location in full, as it is saved and shown. */
  readonly location: string;
  /** Makes the place if it can be made. Nothing else does, lest an unmounted drive be taken for an empty one. */
  prepare(): Promise<void>;
  /** The paths in a folder: none, if there is no such folder. */
  list(folder: string): Promise<string[]>;
  get(path: string): Promise<Uint8Array | undefined>;
  put(path: string, bytes: Uint8Array): Promise<void>;
  /** Removes all that is left of an object. False if the store insists on keeping old versions. */
  remove(path: string): Promise<boolean>;
  /** A value that differs once anyone has changed the folder and called `signal`. It costs one request. */
  pulse(folder: string): Promise<string>;
  signal(): Promise<void>;
}

export function tooLarge(): AfterwordError {
  return new AfterwordError('damaged', `It is larger than ${LARGEST_OBJECT_BYTES / 2 ** 20} MB.`);
}

export function notFetched(): AfterwordError {
  return new AfterwordError('unavailable', 'It has not been downloaded to this computer yet.', {
    reason: 'not-fetched',
  });
}

/** Whether the trouble is one object's, so that the others can go on. */
export function isOfOneObject(error: unknown): error is AfterwordError {
  return error instanceof AfterwordError && (error.code === 'damaged' || error.reason === 'not-fetched');
}
