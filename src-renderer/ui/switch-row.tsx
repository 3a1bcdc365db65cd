import type { ComponentProps, ReactNode } from 'react';
import { Switch } from './choices.tsx';
import { Row } from './layout.tsx';

interface SwitchRowProps extends Omit<ComponentProps<typeof Switch>, 'aria-label'> {
  label: string;
  description?: ReactNode;
}

export function SwitchRow({ label, description, ...toggle }: SwitchRowProps) {
  return (
    <Row label={label} description={description}>
      <Switch aria-label={label} {...toggle} />
    </Row>
  );
}
