import { awsPlatform } from './aws/platform.ts';
import { ibmCloudPlatform } from './ibm-cloud/platform.ts';
import type { Platform } from './platform.ts';

const platforms = new Map<string, Platform>([
  ['AWS', awsPlatform],
  ['IBMCloud', ibmCloudPlatform],
  ['None', { hasMachines: false, sharedKernel: false, publishing: 'NodePort', externalCloudProvider: false }],
  ['Local', { hasMachines: true, sharedKernel: true, publishing: 'NodePort', externalCloudProvider: false }],
]);

export const supportedPlatforms: string[] = [...platforms.keys()];

export function findPlatform(type: string): Platform | undefined {
  return platforms.get(type);
}
