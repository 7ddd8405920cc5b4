// The cluster's settings that reach its nodes.
import { isDeepStrictEqual } from 'node:util';
import { proxySettings } from '../../api/proxy.ts';
import { tlsSettings } from '../../api/tls-profile.ts';
import type { ControlPlane } from '../../control-plane/control-plane.ts';
import { additionalCAs, sshKeys } from '../../control-plane/setting-references.ts';
import type { Cloud } from '../../node-config/cloud.ts';
import type { NodeSettings } from '../../node-config/settings.ts';
import { findPlatform } from '../../platforms/platforms.ts';
import { featureGates } from '../../release/feature-gates.ts';

interface Source {
  spec: Pick<
    ControlPlane['spec'],
    'configuration' | 'fips' | 'imageContentSources' | 'networking' | 'platform' | 'services'
  >;
  inputs: ControlPlane['inputs'];
}

function unlessEmpty<T extends object>(value: T | undefined): T | undefined {
  return value && Object.keys(value).length > 0 ? value : undefined;
}

/** `version` is the kubelet's. */
export function nodeSettings({ spec, inputs }: Source, version: string): NodeSettings {
  return {
    tls: tlsSettings(spec),
    fips: spec.fips || undefined,
    featureGates: unlessEmpty(featureGates(spec, version)),
    proxy: proxySettings(spec),
    additionalCAs: additionalCAs(inputs),
    sshKeys: unlessEmpty(sshKeys(inputs)),
  };
}

/** The same for a revision's hash: in the spec's own terms, and undefined where they are at their defaults. */
export function requestedSettings({ spec }: Source, settings: NodeSettings): Record<string, unknown> {
  const { httpProxy, httpsProxy, noProxy } = spec.configuration?.proxy ?? {};
  const isDefaultTls = isDeepStrictEqual(settings.tls, tlsSettings({}));
  return {
    ...settings,
    tls: isDefaultTls ? undefined : spec.configuration?.apiServer?.tlsSecurityProfile,
    proxy: settings.proxy && [httpProxy, httpsProxy, noProxy].map((each) => each ?? ''),
    mirrors: unlessEmpty(spec.imageContentSources),
  };
}

export function cloudOf({ platform }: Source['spec']): Cloud | undefined {
  return findPlatform(platform.type)?.externalCloudProvider ? { metadata: platform.aws && 'EC2' } : undefined;
}
