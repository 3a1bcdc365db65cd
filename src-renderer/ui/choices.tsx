import { Check } from 'lucide-react';
import { use } from 'react';
import type { ReactNode } from 'react';
import {
  CheckboxButton,
  CheckboxField,
  Label,
  RadioButton,
  RadioField,
  RadioGroup as AriaRadioGroup,
  SwitchButton,
  SwitchField,
  Text,
} from 'react-aria-components';
import { LabelledId } from './layout.tsx';
import styles from './choices.module.css';

interface ToggleProps {
  isSelected: boolean;
  onChange: (isSelected: boolean) => void;
  isDisabled?: boolean;
  /** Needed when there are no children to name it. */
  'aria-label'?: string;
  children?: ReactNode;
}

export function Switch(props: Omit<ToggleProps, 'children'>) {
  return (
    <SwitchField id={use(LabelledId)} {...props}>
      <SwitchButton className={styles.choice}>
        <span className={styles.track} />
      </SwitchButton>
    </SwitchField>
  );
}

export function Checkbox({ children, ...props }: ToggleProps) {
  return (
    <CheckboxField {...props}>
      <CheckboxButton className={styles.choice}>
        <span className={styles.box}>{props.isSelected && <Check />}</span>
        {children}
      </CheckboxButton>
    </CheckboxField>
  );
}

interface Option<Value extends string> {
  value: Value;
  label: string;
  description?: ReactNode;
}

export interface ChoiceProps<Value extends string> {
  label: string;
  /** Keeps the label for screen readers only, where a row or heading already shows it. */
  hideLabel?: boolean;
  options: readonly Option<Value>[];
  value: Value;
  onChange: (value: Value) => void;
  isDisabled?: boolean;
}

/** `segmented` sets a few short options side by side. */
export function RadioGroup<Value extends string>({
  label,
  hideLabel,
  options,
  onChange,
  segmented,
  ...props
}: ChoiceProps<Value> & { segmented?: boolean }) {
  return (
    <AriaRadioGroup
      {...props}
      aria-label={label}
      orientation={segmented ? 'horizontal' : 'vertical'}
      className={segmented ? styles.segments : styles.group}
      onChange={(value) => onChange(value as Value)}
    >
      {!hideLabel && !segmented && <Label className={styles.label}>{label}</Label>}
      {options.map((option) => (
        <RadioField key={option.value} value={option.value}>
          <RadioButton className={segmented ? styles.segment : styles.choice}>
            {!segmented && <span className={styles.dot} />}
            {option.label}
          </RadioButton>
          {option.description && (
            <Text slot="description" className={styles.description}>
              {option.description}
            </Text>
          )}
        </RadioField>
      ))}
    </AriaRadioGroup>
  );
}
