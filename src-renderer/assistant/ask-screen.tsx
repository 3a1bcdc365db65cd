import type { AskScope } from '../frame/navigation.ts';
import { Page } from '../ui/layout.tsx';

export function AskScreen(_: { scope?: AskScope | undefined }) {
  return <Page title="Ask">{null}</Page>;
}
