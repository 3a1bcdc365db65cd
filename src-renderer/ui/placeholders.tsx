import type { ReactNode } from 'react';
import { SECRET_MARK } from '#shared/model.ts';
import styles from './markdown.module.css';

const PLACEHOLDER = new RegExp(`(${SECRET_MARK.replace('[', '\\[')}|\\[\\d+ images? attached])`);

/** Sets what import put in place of a secret or an image apart from what was written. */
export function withPlaceholders(text: string): ReactNode {
  const parts = text.split(PLACEHOLDER);
  if (parts.length === 1) return text;
  return parts.map((part, index) =>
    index % 2 ? (
      <span key={index} className={styles.placeholder}>
        {part}
      </span>
    ) : (
      part
    ),
  );
}
