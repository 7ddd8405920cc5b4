import type { NodeConfig } from './ignition.ts';

/** Flatcar and Fedora CoreOS reboot by themselves for an update: all at about the same time, and none drained. */
export function noUnplannedReboots(): NodeConfig {
  return {
    directories: [],
    files: [{ path: '/etc/zincati/config.d/90-hypershift.toml', contents: '[updates]\nenabled = false\n' }],
    units: [{ name: 'locksmithd.service', mask: true }],
  };
}
