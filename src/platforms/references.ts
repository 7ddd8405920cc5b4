// The Secrets and ConfigMaps of a user's that a cluster is made from.
import type { HostedCluster } from '../api/hosted-cluster.ts';
import type { NodePool } from '../api/node-pool.ts';
import { addonReferences } from '../control-plane/addon-references.ts';
import { encryptionReferences } from '../control-plane/encryption/keys.ts';
import { identityReferences } from '../control-plane/identity-references.ts';
import { imagePolicyReferences } from '../control-plane/image-policy-references.ts';
import type { Reference } from '../control-plane/inputs.ts';
import { loginReferences } from '../control-plane/login-references.ts';
import { namedCertificateReferences } from '../control-plane/named-certificates.ts';
import { settingReferences } from '../control-plane/setting-references.ts';
import { platformReferences } from './settings.ts';

export function referencesOf(cluster: HostedCluster): Reference[] {
  const { spec } = cluster;
  return [
    ...identityReferences(spec),
    ...encryptionReferences(spec),
    ...settingReferences(spec),
    ...addonReferences(spec),
    ...platformReferences(spec),
    ...loginReferences(spec),
    ...imagePolicyReferences(spec),
    ...namedCertificateReferences(cluster),
  ].filter(({ name }) => name);
}

export interface Needed {
  kind: string;
  name: string;
  /** The cluster runs without it. */
  dispensable?: true | undefined;
}

export function neededBy({ cluster, pools }: { cluster: HostedCluster; pools: NodePool[] }): Needed[] {
  const configs = pools.flatMap(({ spec }) => [...(spec.config ?? []), ...(spec.tuningConfig ?? [])]);
  const all: Needed[] = [
    { kind: 'Secret', name: cluster.spec.pullSecret.name },
    ...referencesOf(cluster).map(({ kind, name = '', dispensable }) => ({ kind, name, dispensable })),
    ...configs.map(({ name }) => ({ kind: 'ConfigMap', name, dispensable: true as const })),
  ];
  const distinct = new Map<string, Needed>();
  for (const each of all) {
    const key = `${each.kind} ${each.name}`;
    if (distinct.get(key)?.dispensable ?? !distinct.has(key)) distinct.set(key, each);
  }
  return [...distinct.values()];
}
