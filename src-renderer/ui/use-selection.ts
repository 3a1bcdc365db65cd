import { useState } from 'react';

export function useSelection<Item>() {
  const [items, setItems] = useState<ReadonlySet<Item>>(new Set());
  const [changes] = useState(() => ({
    replace: (all: Item[]) => setItems(new Set(all)),
    toggle: (item: Item) => setItems((old) => old.symmetricDifference(new Set([item]))),
    clear: () => setItems(new Set()),
  }));
  return { items, ...changes };
}
