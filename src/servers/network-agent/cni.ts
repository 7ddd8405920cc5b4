import { readdir } from 'node:fs/promises';
import type { Peer } from './topology.ts';

export const bridge = 'hs-pods';
export const cniFile = '10-hypershift.conflist';

/** In the order in which the container runtime considers them. It uses the first. */
export async function configsIn(folder: string): Promise<string[]> {
  return (await readdir(folder)).filter((name) => /\.(conf|conflist|json)$/.test(name)).toSorted();
}

export async function isOnlyNetwork(folder: string): Promise<boolean> {
  const configs = await configsIn(folder);
  return configs.length === 1 && configs[0] === cniFile;
}

export function cniConfig({ podCIDRs }: Peer, mtu: number): string {
  const plugins = [
    {
      type: 'bridge',
      bridge,
      mtu,
      isDefaultGateway: true,
      hairpinMode: true,
      // A node that registers again gets another range.
      forceAddress: true,
      ipam: {
        type: 'host-local',
        ranges: podCIDRs.map((subnet) => [{ subnet }]),
        // Under /run, so that a reboot frees the addresses of the pods that it ended.
        dataDir: '/run/hypershift/ipam',
      },
    },
    { type: 'portmap', capabilities: { portMappings: true } },
  ];
  return `${JSON.stringify({ cniVersion: '1.0.0', name: 'hypershift', plugins }, undefined, 2)}\n`;
}
