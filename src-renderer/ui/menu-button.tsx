import { Ellipsis } from 'lucide-react';
import type { LucideIcon } from 'lucide-react';
import { IconButton } from './button.tsx';
import { openMenu } from './overlays.ts';
import type { Action } from './overlays.ts';

interface MenuButtonProps {
  label: string;
  icon?: LucideIcon;
  size?: 'small';
  className?: string | undefined;
  groups: () => Action[][] | Promise<Action[][]>;
}

export function MenuButton({ label, icon = Ellipsis, groups, ...props }: MenuButtonProps) {
  return (
    <IconButton
      {...props}
      label={label}
      icon={icon}
      aria-haspopup="menu"
      onPress={async ({ target }) => openMenu({ label, groups: await groups(), anchor: target })}
    />
  );
}
