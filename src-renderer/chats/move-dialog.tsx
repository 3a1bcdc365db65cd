import { CircleDashed, Folder, Plus } from 'lucide-react';
import { useState } from 'react';
import { count } from '#shared/text.ts';
import { perform, useOperation } from '../client/operations.ts';
import { Picker } from '../ui/picker.tsx';
import { toast } from '../ui/toast.ts';

interface MoveDialogProps {
  chats: string[];
  onMoved: () => void;
  onClose: () => void;
}

export function MoveDialog({ chats, onMoved, onClose }: MoveDialogProps) {
  const [text, setText] = useState('');
  const facets = useOperation('chats.facets');
  const typed = text.trim();
  const moved = count(chats.length, 'chat');

  async function move(project: string | null) {
    if (!(await perform('chats.move', { chats, project }))) return;
    onMoved();
    toast(project ? `${moved} moved to ${project}` : `${moved} now in no project`);
  }

  const isTyped = (name: string) => name.toLowerCase() === typed.toLowerCase();
  const projects = (facets.data?.projects ?? [])
    .filter(({ name }) => name.toLowerCase().includes(typed.toLowerCase()))
    .sort((a, b) => Number(isTyped(b.name)) - Number(isTyped(a.name)))
    .map(({ id, name }) => ({ id, icon: <Folder />, label: name, run: () => move(name) }));
  const other = typed
    ? { id: 'new', icon: <Plus />, label: `New project “${typed}”`, run: () => move(typed) }
    : { id: 'none', icon: <CircleDashed />, label: 'No project', run: () => move(null) };

  return (
    <Picker
      label="Move to project"
      placeholder="Find a project, or name a new one"
      text={text}
      onTextChange={setText}
      groups={[
        {
          title: `Move ${moved} to`,
          items: projects.some(({ label }) => isTyped(label)) ? projects : [...projects, other],
        },
      ]}
      isSettled={!facets.isPending}
      onClose={onClose}
    />
  );
}
