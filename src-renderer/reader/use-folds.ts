import { useCallback, useState } from 'react';
import type { Target } from './view.ts';

/** What the user has unfolded or folded again, by row key. Having been folded does not hide a later target. */
export function useFolds(target: Target | undefined) {
  const [unfolded, setUnfolded] = useState<ReadonlyMap<number, boolean>>(new Map());
  const [lastTarget, setLastTarget] = useState(target);
  if (target !== lastTarget) {
    setLastTarget(target);
    setUnfolded(new Map([...unfolded].filter(([, isOpen]) => isOpen)));
  }
  const fold = useCallback(
    (key: number, isOpen: boolean) => setUnfolded((old) => new Map(old).set(key, isOpen)),
    [],
  );
  return { unfolded, fold };
}
