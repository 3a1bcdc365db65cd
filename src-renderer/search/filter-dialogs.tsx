import { useState } from 'react';
import { dayOf, startOfDay } from '#shared/days.ts';
import { Dialog } from '../ui/dialog.tsx';
import { TextField } from '../ui/text-field.tsx';
import { filterTerm } from './filter-terms.ts';

export interface FilterDialogProps {
  onApply: (terms: string) => void;
  onClose: () => void;
}

const STEP_FILTERS = {
  edited: { title: 'Chats that edited a file', label: 'File or folder', placeholder: 'src/app.ts' },
  file: { title: 'Chats that read or edited a file', label: 'File or folder', placeholder: 'src/app.ts' },
  ran: { title: 'Chats that ran a command', label: 'Command, or a part of one', placeholder: 'git rebase' },
};

export function StepDialog({
  name,

  onApply,
  onClose,
}: FilterDialogProps & { name: keyof typeof STEP_FILTERS }) {
  const [value, setValue] = useState('');
  const { title, ...field } = STEP_FILTERS[name];
  const run = () => onApply(filterTerm(name, value));
  return (
    <Dialog title={title} onClose={onClose} action={{ label: 'Filter', isDisabled: !value.trim(), run }}>
      <TextField {...field} autoFocus mono value={value} onChange={setValue} />
    </Dialog>
  );
}

export function DatesDialog({ onApply, onClose }: FilterDialogProps) {
  const [first, setFirst] = useState('');
  const [last, setLast] = useState('');
  const error = first && last && last < first ? 'This is before the first day.' : undefined;
  const terms = [first && `after:${first}`, last && `before:${dayOf(startOfDay(last, 1))}`]
    .filter(Boolean)
    .join(' ');
  return (
    <Dialog
      title="Search between dates"
      onClose={onClose}
      action={{ label: 'Filter', isDisabled: !terms || Boolean(error), run: () => onApply(terms) }}
    >
      <TextField autoFocus type="date" label="First day" value={first} onChange={setFirst} />
      <TextField type="date" label="Last day" value={last} onChange={setLast} error={error} />
    </Dialog>
  );
}
