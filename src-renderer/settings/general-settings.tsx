import { useCommand, useOperation } from '../client/operations.ts';
import { RadioGroup } from '../ui/choices.tsx';
import { Row, Section } from '../ui/layout.tsx';
import { Loaded } from '../ui/states.tsx';
import { SwitchRow } from '../ui/switch-row.tsx';

const THEMES = [
  { value: 'system', label: 'System' },
  { value: 'light', label: 'Light' },
  { value: 'dark', label: 'Dark' },
] as const;

export function GeneralSettings() {
  const preferences = useOperation('desktop.preferences');
  const { mutate: change } = useCommand('desktop.setPreferences');
  return (
    <Loaded query={preferences}>
      {({ theme, stayInTray, startAtLogin, version }) => (
        <>
          <Section title="Appearance">
            <Row label="Theme">
              <RadioGroup
                segmented
                label="Theme"
                options={THEMES}
                value={theme}
                onChange={(theme) => change({ theme })}
              />
            </Row>
          </Section>
          <Section
            title="In the background"
            description="Sessions are imported while Afterword runs, and caught up on when it starts."
          >
            <SwitchRow
              label="Stay in the tray"
              description="Closing the window leaves Afterword running."
              isSelected={stayInTray}
              onChange={(stayInTray) => change({ stayInTray })}
            />
            <SwitchRow
              label="Start at login"
              isSelected={startAtLogin}
              onChange={(startAtLogin) => change({ startAtLogin })}
            />
          </Section>
          <Section title="About">
            <Row label="Version">
              <span className="muted">{version}</span>
            </Row>
          </Section>
        </>
      )}
    </Loaded>
  );
}
