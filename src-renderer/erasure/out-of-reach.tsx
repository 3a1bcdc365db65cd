import { FolderOpen } from 'lucide-react';
import { baseName } from '#shared/paths.ts';
import { isPhone } from '../client/client.ts';
import { showFile } from '../client/files.ts';
import { useOperation } from '../client/operations.ts';
import { Button } from '../ui/button.tsx';
import styles from './erasure.module.css';

const FILES_OFFERED = 3;

interface OutOfReachProps {
  /** Those whose files can be shown. */
  chats?: string[] | undefined;
  notes?: string[] | undefined;
}

export function OutOfReach({ chats = [], notes = [] }: OutOfReachProps) {
  const { data: backups } = useOperation('backup.status', {}, { enabled: !isPhone, live: false });
  return (
    <section className={styles.reach} aria-label="What Afterword cannot reach">
      <h3>What Afterword cannot reach</h3>
      <ul>
        <li>The agent's own file, which Afterword never changes</li>
        <li>Text that was already sent to a model</li>
        <li>Exports and backups that you made by hand: on a new computer, they would bring it back</li>
        <li>A storage provider's trash, or a device that never syncs again</li>
        {backups?.leftovers.map((path) => (
          <li key={path}>What was set aside in {path}</li>
        ))}
      </ul>
      {!isPhone && chats.slice(0, FILES_OFFERED).map((chat) => <ChatFiles key={chat} chat={chat} />)}
      {!isPhone && notes.slice(0, FILES_OFFERED).map((note) => <NoteFile key={note} note={note} />)}
    </section>
  );
}

function ChatFiles({ chat }: { chat: string }) {
  const { data = [] } = useOperation('import.sources', { chat }, { live: false });
  return data.slice(0, FILES_OFFERED).map((path) => <AgentFile key={path} path={path} />);
}

function NoteFile({ note }: { note: string }) {
  const file = useOperation('notes.get', { note }, { live: false }).data?.file;
  return file && <AgentFile path={file} />;
}

function AgentFile({ path }: { path: string }) {
  return (
    <div className={styles.file}>
      <Button size="small" icon={FolderOpen} onPress={() => showFile(path)}>
        Show the agent's own file
      </Button>
      <span className="truncate" title={path}>
        {baseName(path)}
      </span>
    </div>
  );
}
