import { useState } from 'react';

export function useSelection<Item>() {
  const [items, setItems] = useState<ReadonlySet<Item>>(new Set());
  const [changes] = useState(() => ({
    add: (more: Item[]) => setItems((old) => new Set([...old, ...more])),
    toggle: (item: Item) => setItems((old) => old.symmetricDifference(new Set([item]))),
    clear: () => setItems(new Set()),
  }));
  return { items, ...changes };
}
