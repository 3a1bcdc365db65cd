import { Search } from 'lucide-react';
import { useEffect, useId, useState } from 'react';
import type { KeyboardEvent, ReactNode } from 'react';
import { Dialog, Modal } from 'react-aria-components';
import { Backdrop } from './backdrop.tsx';
import dialog from './dialog.module.css';
import styles from './picker.module.css';

/** A row of a `Picker`, which closes when one is run. */
export interface PickerItem<Label extends ReactNode = ReactNode> {
  id: string;
  icon: ReactNode;
  label: Label;
  /** At the end of the first line. */
  aside?: ReactNode;
  /** Below it, such as a passage with `<mark>`s. */
  detail?: ReactNode;
  run: () => unknown;
}

interface PickerProps {
  label: string;
  placeholder: string;
  text: string;
  onTextChange: (text: string) => void;
  groups: { title: string; items: PickerItem[] }[];
  /** False while the items still answer an earlier text. Enter then waits for them. */
  isSettled?: boolean;
  empty?: ReactNode;
  onClose: () => void;
}

/** A dialog in which the user types to narrow a list, and picks one row. */
export function Picker({
  label,
  placeholder,
  text,
  onTextChange,
  groups,
  isSettled = true,
  empty,
  onClose,
}: PickerProps) {
  const listId = useId();
  const [chosenId, setChosenId] = useState<string>();
  const [isEntered, setEntered] = useState(false);
  const items = groups.flatMap((group) => group.items);
  const active = items.find(({ id }) => id === chosenId) ?? items[0];
  const elementId = (item: PickerItem) => `${listId}${items.indexOf(item)}`;

  function pick(item: PickerItem) {
    onClose();
    item.run();
  }

  useEffect(() => {
    if (isEntered && isSettled && active) pick(active);
  });

  function onKeyDown(event: KeyboardEvent) {
    if (event.nativeEvent.isComposing) return;
    if (event.key === 'Enter') setEntered(true);
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step || event.key === 'Enter') event.preventDefault();
    const next = step && active && items.at((items.indexOf(active) + step) % items.length);
    if (!next) return;
    setChosenId(next.id);
    document.getElementById(elementId(next))?.scrollIntoView({ block: 'nearest' });
  }

  function type(typed: string) {
    setChosenId(undefined);
    setEntered(false);
    onTextChange(typed);
  }

  return (
    <Backdrop onClose={onClose}>
      <Modal className={dialog.modal} data-wide>
        <Dialog aria-label={label} className={styles.picker}>
          <label className={styles.field}>
            <Search />
            <input
              autoFocus
              role="combobox"
              aria-label={label}
              aria-expanded={items.length > 0}
              aria-controls={listId}
              aria-activedescendant={active && elementId(active)}
              placeholder={placeholder}
              spellCheck={false}
              autoComplete="off"
              value={text}
              onChange={({ target }) => type(target.value)}
              onKeyDown={onKeyDown}
            />
          </label>
          <div
            id={listId}
            role="listbox"
            aria-label="Results"
            className={styles.list}
            hidden={items.length === 0}
          >
            {groups
              .filter((group) => group.items.length > 0)
              .map((group) => (
                <div key={group.title} role="group" aria-label={group.title}>
                  <div className={styles.title}>{group.title}</div>
                  {group.items.map((item) => (
                    <div
                      key={item.id}
                      id={elementId(item)}
                      role="option"
                      aria-selected={item === active}
                      className={styles.item}
                      onPointerMove={() => setChosenId(item.id)}
                      onClick={() => pick(item)}
                    >
                      {item.icon}
                      <span className="truncate">{item.label}</span>
                      <span className={styles.aside}>{item.aside}</span>
                      {item.detail && <div className={styles.detail}>{item.detail}</div>}
                    </div>
                  ))}
                </div>
              ))}
          </div>
          {items.length === 0 && isSettled && <p className={styles.empty}>{empty}</p>}
        </Dialog>
      </Modal>
    </Backdrop>
  );
}
