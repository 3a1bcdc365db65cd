import { ArrowRight, EyeOff, FolderInput, FolderSymlink, Lock, Plus, Unlink } from 'lucide-react';
import { useState } from 'react';
import type { ReactNode } from 'react';
import type { Folders, FolderSummary, Project } from '#shared/api/projects.ts';
import { describeContents } from '#shared/folder-contents.ts';
import { baseName } from '#shared/paths.ts';
import { perform, useOperation } from '../client/operations.ts';
import { Button } from '../ui/button.tsx';
import { Row, Section } from '../ui/layout.tsx';
import { Badge } from '../ui/marks.tsx';
import { MenuButton } from '../ui/menu-button.tsx';
import type { Action } from '../ui/overlays.ts';
import { Loaded } from '../ui/states.tsx';
import {
  askForNewProject,
  askToErase,
  askToExclude,
  askToLink,
  askWhereFolderIs,
  projectMenu,
} from './project-actions.tsx';
import styles from './projects.module.css';

/** A folder can go or come back with no change in the workspace. */
const LOOK_AT_DISK_MS = 3_000;

export function FolderSettings() {
  const { data: projects = [] } = useOperation('projects.list');
  return (
    <Loaded query={useOperation('folders.list', {}, { everyMs: LOOK_AT_DISK_MS })}>
      {({ linked, suggested, excluded }) => (
        <>
          <LinkedFolders linked={linked} />
          {suggested.length > 0 && <SuggestedLinks suggested={suggested} />}
          <Projects projects={projects} />
          <ExcludedFolders excluded={excluded} />
        </>
      )}
    </Loaded>
  );
}

function LinkedFolders({ linked }: Pick<Folders, 'linked'>) {
  const actions = ({ folder, projects }: Folders['linked'][number]): Action[][] => [
    [
      { label: 'Link to another project…', icon: FolderSymlink, run: () => askToLink({ folder }) },
      ...folderActions(folder),
    ],
    projects.map(({ name }) => ({
      label: `Unlink from ${name}`,
      icon: Unlink,
      run: () => perform('folders.unlink', { folder, project: name }),
    })),
  ];
  return (
    <Section
      title="Linked folders"
      description="A new chat goes to the project of the nearest linked folder. Links stay on this computer."
      actions={<AddButton onPress={() => askToLink()}>Link a folder</AddButton>}
    >
      {linked.length === 0 && <p className="muted">No folder is linked yet.</p>}
      {linked.map((link) => (
        <FolderRow
          key={link.folder}
          summary={link}
          note={link.projects.length > 1 && 'With several projects, Afterword does not choose one.'}
        >
          <span className={styles.choices}>
            <ArrowRight className="muted" />
            {link.projects.map(({ id, name }) => (
              <Badge key={id} tone="accent" title={name}>
                <span className="truncate">{name}</span>
              </Badge>
            ))}
          </span>
          <MenuButton label={`Actions for ${link.folder}`} groups={() => actions(link)} />
        </FolderRow>
      ))}
    </Section>
  );
}

const FIRST_SUGGESTIONS = 5;
const MORE_SUGGESTIONS = 50;

function SuggestedLinks({ suggested }: Pick<Folders, 'suggested'>) {
  const [shown, setShown] = useState(FIRST_SUGGESTIONS);
  return (
    <Section title="Suggested links" description="Folders seen in your chats that have no project.">
      {suggested.slice(0, shown).map((summary) => (
        <FolderRow key={summary.folder} summary={summary}>
          <Button
            size="small"
            aria-label={`Link ${summary.folder}`}
            onPress={() => askToLink({ folder: summary.folder, project: baseName(summary.folder) })}
          >
            Link…
          </Button>
          <MenuButton
            label={`Actions for ${summary.folder}`}
            groups={() => [folderActions(summary.folder)]}
          />
        </FolderRow>
      ))}
      {suggested.length > shown && (
        <div className={styles.more}>
          <Button variant="quiet" size="small" onPress={() => setShown(shown + MORE_SUGGESTIONS)}>
            Show {Math.min(MORE_SUGGESTIONS, suggested.length - shown)} more
          </Button>
        </div>
      )}
    </Section>
  );
}

function Projects({ projects }: { projects: Project[] }) {
  return (
    <Section
      title="Projects"
      description="A private project is kept from models, and from agents outside this project."
      actions={<AddButton onPress={() => askForNewProject()}>New project</AddButton>}
    >
      {projects.length === 0 && <p className="muted">No projects yet.</p>}
      {projects.map((project) => (
        <Row
          key={project.id}
          label={
            <>
              {project.name}
              {project.private && <Badge icon={Lock}>Private</Badge>}
            </>
          }
          description={describeContents(project) || 'Empty'}
        >
          <MenuButton label={`Actions for ${project.name}`} groups={() => projectMenu(project)} />
        </Row>
      ))}
    </Section>
  );
}

function ExcludedFolders({ excluded }: Pick<Folders, 'excluded'>) {
  const include = async (folder: string) =>
    (await perform('folders.include', { folder })) && perform('import.run', {});
  return (
    <Section
      title="Excluded folders"
      description="Nothing is imported from these, or from the folders in them."
      actions={<AddButton onPress={() => askToExclude()}>Exclude a folder</AddButton>}
    >
      {excluded.length === 0 && <p className="muted">No folder is excluded.</p>}
      {excluded.map((summary) => (
        <FolderRow key={summary.folder} summary={summary}>
          {describeContents(summary) && (
            <Button size="small" onPress={() => askToErase(summary)}>
              Erase…
            </Button>
          )}
          <Button size="small" onPress={() => void include(summary.folder)}>
            Include again
          </Button>
          <MenuButton label={`Actions for ${summary.folder}`} groups={() => [[relinking(summary.folder)]]} />
        </FolderRow>
      ))}
    </Section>
  );
}

function relinking(folder: string): Action {
  return { label: 'It has moved…', icon: FolderInput, run: () => askWhereFolderIs(folder) };
}

function folderActions(folder: string): Action[] {
  return [
    relinking(folder),
    { label: 'Exclude from import…', icon: EyeOff, run: () => askToExclude(folder) },
  ];
}

function FolderRow({
  summary,
  note,
  children,
}: {
  summary: FolderSummary;
  note?: ReactNode;
  children: ReactNode;
}) {
  return (
    <Row
      label={
        <>
          {baseName(summary.folder)}
          {summary.missing && <Badge title="It may have been moved or deleted.">Not found</Badge>}
        </>
      }
      description={
        <>
          {[summary.folder, describeContents(summary)].filter(Boolean).join(' · ')}
          {note && <p>{note}</p>}
        </>
      }
    >
      {children}
    </Row>
  );
}

function AddButton(props: { onPress: () => void; children: string }) {
  return <Button {...props} size="small" icon={Plus} />;
}
