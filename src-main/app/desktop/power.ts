import { powerMonitor } from 'electron';
import type { Call } from '#shared/api/index.ts';

const REPORT_EVERY_MS = 15_000;

/** Linux has no event for it, and a workspace that was locked has forgotten, so it is said again and again. */
export function reportPower(call: Call): void {
  const report = () =>
    void call('meaning.reportPower', { onBattery: powerMonitor.isOnBatteryPower() }).catch(() => {});
  setInterval(report, REPORT_EVERY_MS);
  if (powerMonitor.isOnBatteryPower()) report();
}
