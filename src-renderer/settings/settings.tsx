import {
  BookOpen,
  Bot,
  DatabaseBackup,
  FolderTree,
  RefreshCw,
  Search,
  Settings2,
  Shield,
  Smartphone,
  Sparkles,
} from 'lucide-react';
import type { LucideIcon } from 'lucide-react';
import { useEffect, useRef } from 'react';
import type { ComponentType } from 'react';
import { AgentSettings } from '../agents/agent-settings.tsx';
import { AssistantSettings } from '../assistant/assistant-settings.tsx';
import { BackupSettings } from '../backup/backup-settings.tsx';
import { isPhone } from '../client/client.ts';
import { openSettings, SETTINGS_TITLES } from '../frame/navigation.ts';
import type { SettingsSection } from '../frame/navigation.ts';
import { SecuritySettings } from '../locking/security-settings.tsx';
import { MeaningSettings } from '../meaning/meaning-settings.tsx';
import { PhoneSettings } from '../phone/phone-settings.tsx';
import { FolderSettings } from '../projects/folder-settings.tsx';
import { RecallSettings } from '../recall/recall-settings.tsx';
import { AccountSettings } from '../sync/account-settings.tsx';
import { Boundary } from '../ui/boundary.tsx';
import { Page } from '../ui/layout.tsx';
import { NavItem } from '../ui/nav-item.tsx';
import { GeneralSettings } from './general-settings.tsx';
import styles from './settings.module.css';

const SECTIONS: Record<SettingsSection, { Icon: LucideIcon; Content: ComponentType }> = {
  general: { Icon: Settings2, Content: GeneralSettings },
  agents: { Icon: Bot, Content: AgentSettings },
  folders: { Icon: FolderTree, Content: FolderSettings },
  search: { Icon: Search, Content: MeaningSettings },
  memory: { Icon: BookOpen, Content: RecallSettings },
  assistant: { Icon: Sparkles, Content: AssistantSettings },
  security: { Icon: Shield, Content: SecuritySettings },
  backup: { Icon: DatabaseBackup, Content: BackupSettings },
  account: { Icon: RefreshCw, Content: AccountSettings },
  phone: { Icon: Smartphone, Content: PhoneSettings },
};

export function Settings({ section }: { section: SettingsSection }) {
  const tabs = useRef<HTMLElement>(null);
  // In a narrow window they are one row, which scrolls.
  useEffect(() => {
    tabs.current?.querySelector('[aria-current]')?.scrollIntoView({ block: 'nearest', inline: 'center' });
  }, [section]);

  if (isPhone)
    return (
      <Page title={SETTINGS_TITLES.agents}>
        <AgentSettings />
      </Page>
    );
  const { Content } = SECTIONS[section];
  return (
    <div className={styles.settings}>
      <nav ref={tabs} className={styles.sections} aria-label="Settings">
        <strong>Settings</strong>
        {(Object.keys(SECTIONS) as SettingsSection[]).map((name) => {
          const { Icon } = SECTIONS[name];
          return (
            <NavItem
              key={name}
              icon={<Icon />}
              label={SETTINGS_TITLES[name]}
              isCurrent={name === section}
              onPress={() => openSettings(name)}
            />
          );
        })}
      </nav>
      <Page key={section} title={SETTINGS_TITLES[section]}>
        <Boundary>
          <Content />
        </Boundary>
      </Page>
    </div>
  );
}
