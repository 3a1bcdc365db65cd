import { Page } from '../ui/layout.tsx';

export function SecretsScreen() {
  return <Page title="Secrets">{null}</Page>;
}
