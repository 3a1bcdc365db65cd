import { useQuery } from '@tanstack/react-query';
import type { Root } from 'hast';

/** Undefined until it is ready, and for code with no known language. */
export function useHighlighted(
  code: string,
  language: string | undefined,
  isWanted = true,
): Root | undefined {
  const { data } = useQuery({
    queryKey: ['highlight', language, code],
    queryFn: () => highlight(code, language),
    enabled: isWanted && language !== undefined,
    structuralSharing: false,
  });
  return data ?? undefined;
}

let highlighter: Worker | undefined;

/** On a thread of its own, because a grammar takes tens of milliseconds to compile. */
async function highlight(code: string, language: string | undefined): Promise<Root | null> {
  highlighter ??= new Worker(new URL('./highlighter-thread.ts', import.meta.url), { type: 'module' });
  const { port1, port2 } = new MessageChannel();
  highlighter.postMessage({ code, language }, [port2]);
  const { data: tree } = await new Promise<MessageEvent<Root | null>>(
    (resolve) => (port1.onmessage = resolve),
  );
  port1.close();
  return tree;
}
