import { Check } from 'lucide-react';
import { useMemo, useRef } from 'react';
import { Menu as AriaMenu, MenuItem, MenuSection, Popover } from 'react-aria-components';
import { Keys } from './keys.tsx';
import type { Action, OpenMenu } from './overlays.ts';
import styles from './menu.module.css';

export function Menu({ label, groups, anchor, onClose }: OpenMenu & { onClose: () => void }) {
  const point = useRef<HTMLDivElement>(null);
  const isAtPoint = !(anchor instanceof Element);
  const trigger = useMemo(() => (isAtPoint ? point : { current: anchor }), [anchor, isAtPoint]);
  return (
    <>
      {isAtPoint && <div ref={point} style={{ position: 'fixed', left: anchor.x, top: anchor.y }} />}
      <Popover
        isOpen
        onOpenChange={onClose}
        triggerRef={trigger}
        placement={isAtPoint ? 'bottom start' : 'bottom end'}
        offset={4}
        aria-label={label}
        className={styles.popover}
      >
        <AriaMenu aria-label={label} autoFocus="first" onClose={onClose} className={styles.menu}>
          {groups.map(
            (actions, index) => actions.length > 0 && <Group key={index} place={index} actions={actions} />,
          )}
        </AriaMenu>
      </Popover>
    </>
  );
}

function Group({ actions, place }: { actions: Action[]; place: number }) {
  // Not the label: chats can share a title.
  const idAt = (index: number) => `${place}-${index}`;
  const choices = actions.some(({ checked }) => checked !== undefined) && {
    selectionMode: 'multiple' as const,
    selectedKeys: actions.flatMap(({ checked }, index) => (checked ? [idAt(index)] : [])),
  };
  return (
    <MenuSection {...choices} shouldCloseOnSelect className={styles.group}>
      {actions.map(({ label, icon: Icon, run, danger, checked, keys }, index) => (
        <MenuItem
          key={index}
          id={idAt(index)}
          textValue={label}
          onAction={run}
          className={styles.item}
          data-danger={danger}
        >
          {Icon && <Icon />}
          <span className={styles.label}>{label}</span>
          {keys && <Keys keys={keys} />}
          {checked && <Check />}
        </MenuItem>
      ))}
    </MenuSection>
  );
}
