import { create } from 'zustand';
import { messageOf } from '#shared/errors.ts';

interface ToastOptions {
  action?: { label: string; run: () => unknown };
  isError?: boolean;
  durationMs?: number;
}

export interface Toast extends ToastOptions {
  key: number;
  text: string;
  close: () => void;
}

export const useToasts = create<Toast[]>(() => []);

let shown = 0;

/** Shows a passing message, and returns a function that takes it away early. */
export function toast(text: string, options: ToastOptions = {}): () => void {
  const key = ++shown;
  const close = () => useToasts.setState((toasts) => toasts.filter((other) => other.key !== key), true);
  const isRepeated = (other: Toast) => other.text === text && !other.action;
  useToasts.setState(
    (toasts) => [...toasts.filter((other) => !isRepeated(other)), { ...options, key, text, close }],
    true,
  );
  setTimeout(close, options.durationMs ?? (options.action || options.isError ? 10_000 : 3000));
  return close;
}

export function toastError(error: unknown): void {
  toast(messageOf(error), { isError: true });
}

export function copyText(text: string, confirmation = 'Copied'): void {
  navigator.clipboard.writeText(text).then(() => toast(confirmation), toastError);
}
