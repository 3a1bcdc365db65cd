import { Lock } from 'lucide-react';
import { useOperation } from '../client/operations.ts';
import { Badge } from '../ui/marks.tsx';

/** For a chat or note, given the ids of the projects that it is private to. */
export function PrivateBadge({ to }: { to: string[] }) {
  const { data: projects = [] } = useOperation('projects.list', {}, { enabled: to.length > 0 });
  if (to.length === 0) return null;
  const names = to.map((id) => projects.find((project) => project.id === id)?.name);
  const whom = names.includes(undefined)
    ? 'all agents, because its private project was removed or is not here'
    : `agents outside ${names.join(' and ')}`;
  return (
    <Badge icon={Lock} title={`Kept from models, and from ${whom}. Moving it lifts that.`}>
      Private
    </Badge>
  );
}
