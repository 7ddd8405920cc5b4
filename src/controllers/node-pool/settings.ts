// The cluster's settings that a machine takes at its first boot. They are no part of a pool's revision, because
// earlier operators accepted them and left them out. Each Machine records those that it was made with instead.
import { isDeepStrictEqual } from 'node:util';
import type { Machine } from '../../api/machine.ts';
import { annotations } from '../../api/names.ts';
import { proxySettings } from '../../api/proxy.ts';
import { tlsSettings } from '../../api/tls-profile.ts';
import type { ControlPlane } from '../../control-plane/control-plane.ts';
import { additionalCAs } from '../../control-plane/setting-references.ts';
import { contentHash } from '../../kube/content-hash.ts';
import type { NodeSettings } from '../../node-config/settings.ts';
import { featureGates } from '../../release/feature-gates.ts';
import { isLive } from './scaling.ts';

type Source = Pick<ControlPlane, 'spec' | 'inputs'>;

/** `version` is the kubelet's. */
export function nodeSettings({ spec, inputs }: Source, version: string): NodeSettings {
  const gates = featureGates(spec, version);
  return {
    tls: tlsSettings(spec),
    featureGates: Object.keys(gates).length > 0 ? gates : undefined,
    proxy: proxySettings(spec),
    additionalCAs: additionalCAs(inputs),
  };
}

/** `field=hash` for each setting that is not at its default. */
function fingerprints(source: Source, version: string): string[] {
  const settings = nodeSettings(source, version);
  const isDefaultTls = isDeepStrictEqual(settings.tls, tlsSettings({}));
  return Object.entries({
    'configuration.apiServer.tlsSecurityProfile': isDefaultTls ? undefined : settings.tls,
    'configuration.featureGate': settings.featureGates,
    'configuration.proxy': settings.proxy,
    additionalTrustBundle: settings.additionalCAs,
    imageContentSources: source.spec.imageContentSources?.length
      ? source.spec.imageContentSources
      : undefined,
  }).flatMap(([field, value]) => (value ? `${field}=${contentHash(value, 8)}` : []));
}

/** For a new Machine. */
export function settingsAnnotation(source: Source, version: string): Record<string, string> {
  const record = fingerprints(source, version).join(',');
  return record ? { [annotations.nodeSettings]: record } : {};
}

/** The settings that have changed since some machine was made, as entries for `AllSettingsApplied`. */
export function outdatedSettings(source: Source, machines: Machine[]): string[] {
  const live = machines.filter(isLive);
  const changed = [...new Set(live.map(({ spec }) => spec.version))].flatMap((version) => {
    const wanted = fingerprints(source, version);
    return live
      .filter(({ spec }) => spec.version === version)
      .map(({ metadata }) => metadata.annotations?.[annotations.nodeSettings]?.split(',') ?? [])
      .flatMap((had) => [...without(had, wanted), ...without(wanted, had)]);
  });
  return [...new Set(changed.map((each) => each.replace(/=.*/, '')))]
    .toSorted()
    .map((field) => `the cluster's spec.${field} (existing machines keep what they booted with)`);
}

function without(items: string[], others: string[]): string[] {
  return items.filter((item) => !others.includes(item));
}
