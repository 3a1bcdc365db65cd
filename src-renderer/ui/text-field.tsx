import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import { FieldError, Input, Label, Text, TextArea, TextField as AriaTextField } from 'react-aria-components';
import type { TextFieldProps as AriaTextFieldProps } from 'react-aria-components';
import styles from './field.module.css';

interface TextFieldProps extends Omit<AriaTextFieldProps, 'children' | 'className'> {
  label: string;
  hideLabel?: boolean;
  description?: ReactNode;
  placeholder?: string;
  error?: string | undefined;
  /** Makes it a text area of this many lines. */
  rows?: number;
  mono?: boolean;
  className?: string | undefined;
}

export function TextField({
  label,
  hideLabel,
  description,
  placeholder = '',
  error,
  rows,
  mono,
  className,
  ...props
}: TextFieldProps) {
  const control = { placeholder, className: clsx(styles.input, mono && styles.mono) };
  return (
    <AriaTextField
      autoComplete="off"
      spellCheck="false"
      validationBehavior="aria"
      {...props}
      {...(hideLabel && { 'aria-label': label })}
      isInvalid={Boolean(error)}
      className={clsx(styles.field, className)}
    >
      {!hideLabel && <Label className={styles.label}>{label}</Label>}
      {rows ? <TextArea {...control} rows={rows} /> : <Input {...control} />}
      {description && (
        <Text slot="description" className={styles.description}>
          {description}
        </Text>
      )}
      <FieldError className={styles.error}>
        <span role="alert">{error}</span>
      </FieldError>
    </AriaTextField>
  );
}
