import { Page } from '../ui/layout.tsx';

export function SearchScreen(_: { query?: string | undefined }) {
  return <Page title="Search">{null}</Page>;
}
