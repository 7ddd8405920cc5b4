// A release is stored beside the control plane that runs it. From then on its name means that content, and no
// registry is asked again.
import { labels } from '../../api/names.ts';
import { contentHash } from '../../kube/content-hash.ts';
import { configMaps, manifest, type ConfigMap } from '../../kube/resources.ts';
import { packRelease, unpackRelease } from '../../release/release-info.ts';
import type { Release } from '../../release/releases.ts';

export const pinKey = 'release.json.gz';

export function pinName(release: string): string {
  return `release-${contentHash(release, 16)}`;
}

export function pinOf(release: Release): ConfigMap {
  return manifest(configMaps, {
    metadata: { name: pinName(release.name), labels: { [labels.release]: release.version } },
    binaryData: { [pinKey]: packRelease(release).toString('base64') },
  });
}

/** Undefined if it is damaged, so that it is read again. */
export function readPin(data: string): Release | undefined {
  try {
    return unpackRelease(Buffer.from(data, 'base64'));
  } catch {
    return undefined;
  }
}
