import { Page } from '../ui/layout.tsx';

export function MemoryScreen(_: { note?: string | undefined }) {
  return <Page title="Memory">{null}</Page>;
}
