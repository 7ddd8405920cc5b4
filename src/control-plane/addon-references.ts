import type { HostedClusterSpec } from '../api/hosted-cluster.ts';
import type { ManifestFile } from '../guest/manifests.ts';
import { contentHash } from '../kube/content-hash.ts';
import type { ControlPlane } from './control-plane.ts';
import type { Reference } from './inputs.ts';

// By name and not by position, so that reordering the list copies nothing again.
function roleOf(configMap: string): string {
  return `addon-${contentHash(configMap, 10)}`;
}

/** The content is judged when it is applied, so that a typo in an add-on does not hold up the control plane. */
export function addonReferences({ addons = [] }: HostedClusterSpec): Reference[] {
  return addons.map(({ name }, index) => ({
    role: roleOf(name),
    path: `spec.addons[${index}]`,
    kind: 'ConfigMap',
    name,
    keys: [],
  }));
}

/** In the order of the list, and within a ConfigMap in the order of its keys. */
export function addonFiles({ spec, inputs }: ControlPlane): ManifestFile[] {
  return (spec.addons ?? []).flatMap(({ name }) =>
    Object.entries(inputs[roleOf(name)]?.values ?? {})
      .toSorted(([a], [b]) => (a < b ? -1 : 1))
      .map(([key, text]) => ({ origin: `ConfigMap ${name}, key ${key}`, text })),
  );
}
