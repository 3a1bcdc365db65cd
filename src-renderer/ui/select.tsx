import { Check, ChevronsUpDown } from 'lucide-react';
import {
  Label,
  ListBox,
  ListBoxItem,
  Popover,
  Select as AriaSelect,
  SelectValue,
} from 'react-aria-components';
import { Button } from './button.tsx';
import type { ChoiceProps } from './choices.tsx';
import field from './field.module.css';
import menu from './menu.module.css';

export function Select<Value extends string>({
  label,
  hideLabel,
  options,
  onChange,
  ...props
}: ChoiceProps<Value>) {
  return (
    <AriaSelect
      {...props}
      {...(hideLabel && { 'aria-label': label })}
      className={field.field}
      onChange={(value) => onChange(value as Value)}
    >
      {!hideLabel && <Label className={field.label}>{label}</Label>}
      <Button className={field.select}>
        <SelectValue className="truncate">{({ selectedText }) => selectedText}</SelectValue>
        <ChevronsUpDown className="muted" />
      </Button>
      <Popover className={menu.popover} offset={4}>
        <ListBox className={menu.menu}>
          {options.map((option) => (
            <ListBoxItem key={option.value} id={option.value} textValue={option.label} className={menu.item}>
              <span className={menu.label}>{option.label}</span>
              {option.value === props.value && <Check />}
            </ListBoxItem>
          ))}
        </ListBox>
      </Popover>
    </AriaSelect>
  );
}
