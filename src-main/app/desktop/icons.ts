import path from 'node:path';

export function iconFile(name: 'window.png' | 'tray.png' | 'trayTemplate.png'): string {
  return path.join(import.meta.dirname, '../../assets/icons', name);
}
