import { Plus, X } from 'lucide-react';
import { useState } from 'react';
import type { AgentSettings, SessionCounts } from '#shared/api/import.ts';
import type { Input } from '#shared/api/index.ts';
import { describeAddedFolder, IMPORT_WINDOWS, WINDOW_NAMES } from '#shared/import-labels.ts';
import type { ImportWindow } from '#shared/import-labels.ts';
import { AGENT_NAMES } from '#shared/model.ts';
import type { AgentId } from '#shared/model.ts';
import { count } from '#shared/text.ts';
import { perform, useOperation } from '../client/operations.ts';
import { askForNewProject } from '../projects/project-actions.tsx';
import { SharedMemoryRow } from '../recall/shared-memory-row.tsx';
import { Button, IconButton } from '../ui/button.tsx';
import { RadioGroup, Switch } from '../ui/choices.tsx';
import { CommandDialog } from '../ui/command-dialog.tsx';
import { FolderField } from '../ui/folder-field.tsx';
import { Row, Section } from '../ui/layout.tsx';
import { Badge, SourceIcon } from '../ui/marks.tsx';
import { openDialog } from '../ui/overlays.ts';
import { Select } from '../ui/select.tsx';
import { toast } from '../ui/toast.ts';
import { KeepWorkRows } from './keep-work.tsx';
import { useSessionCounts } from './session-counts.ts';
import styles from './agents.module.css';

interface AgentProps {
  agent: AgentSettings;
  isDisabled: boolean;
}

function configure({ id }: AgentSettings, change: Omit<Input<'agents.configure'>, 'agents'>): void {
  void perform('agents.configure', { agents: [id], ...change });
}

export function AgentSection({ agent, isDisabled }: AgentProps) {
  const name = AGENT_NAMES[agent.id];
  const counts = useSessionCounts(agent.id);
  const rescuable = counts.data?.rescuable[agent.window];
  return (
    <Section title={name}>
      <Row
        label={
          <>
            <SourceIcon source={agent.id} />
            {agent.hasMemory ? 'Import sessions and memory' : 'Import sessions'}
          </>
        }
        description={
          !agent.found &&
          `Not found on this computer${agent.enabled ? '. Import starts when it saves its first session.' : ''}`
        }
      >
        <Switch
          aria-label={`Import from ${name}`}
          isSelected={agent.enabled}
          isDisabled={isDisabled}
          onChange={(enabled) => configure(agent, { enabled })}
        />
      </Row>
      <div>
        <RadioGroup
          label="Sessions to import"
          options={IMPORT_WINDOWS.map((value) => windowOption(value, counts.data))}
          value={agent.window}
          isDisabled={isDisabled}
          onChange={(window) => configure(agent, { window })}
        />
      </div>
      <KeepWorkRows agent={agent} isDisabled={isDisabled} />
      <DefaultProject agent={agent} isDisabled={isDisabled} />
      {agent.rescue !== null && (
        <Row
          label={
            <>
              Rescue old sessions
              {rescuable ? <Badge tone="accent">{count(rescuable, 'session')}</Badge> : null}
            </>
          }
          description={`${name} deletes old transcripts but keeps a log of your prompts. This brings those sessions back as chats that hold only your prompts.`}
        >
          <Switch
            aria-label="Rescue old sessions"
            isSelected={agent.rescue}
            isDisabled={isDisabled}
            onChange={(rescue) => configure(agent, { rescue })}
          />
        </Row>
      )}
      {agent.connectable && <SharedMemoryRow agent={agent.id} />}
      <AgentFolders agent={agent} isDisabled={isDisabled} onChange={() => void counts.refetch()} />
    </Section>
  );
}

function windowOption(value: ImportWindow, counts: SessionCounts | undefined) {
  const covered = counts ? count(counts.windows[value], 'saved session') : 'Counting…';
  const description =
    counts && value === 'now' ? `${covered}. If you continue an older one, all of it is imported.` : covered;
  return { value, label: WINDOW_NAMES[value], description };
}

function DefaultProject({ agent, isDisabled }: AgentProps) {
  const { data: projects = [] } = useOperation('projects.list');
  const options = [
    { value: 'none', label: 'No project' },
    ...projects.map(({ id, name }) => ({ value: id, label: name })),
    { value: 'new', label: 'New project…' },
  ];
  function choose(value: string) {
    if (value === 'new') askForNewProject((project) => configure(agent, { project }));
    else configure(agent, { project: projects.find(({ id }) => id === value)?.name ?? null });
  }
  return (
    <Row
      label="Project for sessions"
      description="Where a new chat goes if its folder is not linked to a project."
    >
      <Select
        label="Project for sessions"
        hideLabel
        options={options}
        value={agent.project?.id ?? 'none'}
        isDisabled={isDisabled}
        onChange={choose}
      />
    </Row>
  );
}

function AgentFolders({ agent, isDisabled, onChange }: AgentProps & { onChange: () => void }) {
  const add = () =>
    openDialog((close) => <AddFolderDialog agent={agent.id} onAdded={onChange} onClose={close} />);
  const remove = (folder: string) =>
    perform('agents.removeFolder', { agent: agent.id, folder }).then(onChange);
  const folders = agent.folders.map(({ path, added, found }) => (
    <li key={path}>
      {path}
      {added && !found && <Badge tone="warning">Not found</Badge>}
      {added && (
        <IconButton
          icon={X}
          label={`Stop importing from ${path}`}
          size="small"
          isDisabled={isDisabled}
          onPress={() => void remove(path)}
        />
      )}
    </li>
  ));
  const accept = (folder: string) => perform('agents.addFolder', { agent: agent.id, folder }).then(onChange);
  return (
    <>
      <Row label="Folders" description={<ul className={styles.folders}>{folders}</ul>}>
        <Button size="small" icon={Plus} isDisabled={isDisabled} onPress={add}>
          Add a folder
        </Button>
      </Row>
      {agent.offeredFolders.map((folder) => (
        <Row key={folder} label="Sessions of the desktop app" description={`It keeps them in ${folder}.`}>
          <Button size="small" icon={Plus} isDisabled={isDisabled} onPress={() => void accept(folder)}>
            Add this folder
          </Button>
        </Row>
      ))}
    </>
  );
}

function AddFolderDialog({
  agent,
  onAdded,
  onClose,
}: {
  agent: AgentId;
  onAdded: () => void;
  onClose: () => void;
}) {
  const [folder, setFolder] = useState('');
  return (
    <CommandDialog
      title={`Add a folder of ${AGENT_NAMES[agent]}`}
      label="Add"
      command="agents.addFolder"
      input={folder.trim() !== '' && { agent, folder: folder.trim() }}
      onDone={(added) => {
        toast(describeAddedFolder(added));
        onAdded();
      }}
      onClose={onClose}
    >
      <p>
        Choose the folder where {AGENT_NAMES[agent]} keeps its own files, such as a second profile or the one
        in WSL.
      </p>
      <FolderField label="Folder" value={folder} onChange={setFolder} autoFocus />
    </CommandDialog>
  );
}
