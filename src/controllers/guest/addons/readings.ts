import { addonFiles } from '../../../control-plane/addon-references.ts';
import type { ControlPlane } from '../../../control-plane/control-plane.ts';
import { type ManifestFile, type Reading, readManifests } from '../../../guest/manifests.ts';
import { contentHash } from '../../../kube/content-hash.ts';

/** What the release has for the cluster's type of network. Like all that runs on nodes, it follows the API server. */
export function networkFiles({ spec, network, nodeRelease }: ControlPlane): ManifestFile[] {
  const { networkType } = spec.networking;
  const text = network.builtin || spec.adoption ? undefined : nodeRelease.networkManifests?.[networkType];
  return text ? [{ origin: `the release's manifests for ${networkType}`, text }] : [];
}

/** Each cluster's parsed manifests. Clusters that have the same ones share one copy. */
export class Readings {
  readonly #byNamespace = new Map<string, { hash: string; reading: Reading }>();

  async of(controlPlane: ControlPlane, signal: AbortSignal): Promise<Reading> {
    // The release comes first, so that an add-on can replace one of its objects.
    const files = [...networkFiles(controlPlane), ...addonFiles(controlPlane)];
    const hash = contentHash(files, 64);
    const own = this.#byNamespace.get(controlPlane.namespace);
    if (own?.hash === hash) return own.reading;
    const shared = [...this.#byNamespace.values()].find((each) => each.hash === hash);
    const reading = shared?.reading ?? (await readManifests(files, signal));
    this.#byNamespace.set(controlPlane.namespace, { hash, reading });
    return reading;
  }

  forget(namespace: string): void {
    this.#byNamespace.delete(namespace);
  }
}
