import { clsx } from 'clsx';
import type { LucideIcon } from 'lucide-react';
import type { ReactNode, Ref } from 'react';
import { Button as AriaButton } from 'react-aria-components';
import type { ButtonProps as AriaButtonProps } from 'react-aria-components';
import { Spinner } from './spinner.tsx';
import styles from './button.module.css';

interface ButtonProps extends Omit<AriaButtonProps, 'children' | 'className'> {
  variant?: 'default' | 'primary' | 'danger' | 'quiet';
  size?: 'small';
  icon?: LucideIcon;
  className?: string | undefined;
  children?: ReactNode;
  ref?: Ref<HTMLButtonElement>;
}

export function Button({
  variant = 'default',
  size,
  icon: Icon,
  className,
  children,
  ...props
}: ButtonProps) {
  return (
    <AriaButton {...props} className={clsx(styles.button, className)} data-variant={variant} data-size={size}>
      {props.isPending ? <Spinner /> : Icon && <Icon />}
      {children}
    </AriaButton>
  );
}

interface IconButtonProps extends Omit<ButtonProps, 'children'> {
  icon: LucideIcon;
  label: string;
}

export function IconButton({ label, className, ...props }: IconButtonProps) {
  return (
    <Button
      variant="quiet"
      {...props}
      aria-label={label}
      className={clsx(styles.square, className)}
      render={(element) => <button {...element} title={label} />}
    />
  );
}
