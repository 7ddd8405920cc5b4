import type { HostedControlPlaneSpec } from '../api/hosted-control-plane.ts';

/** The first release handed every field down, and neither checked nor applied these. It set no `operatorRevision`. */
export function checkedSpec(spec: HostedControlPlaneSpec): HostedControlPlaneSpec {
  if (spec.operatorRevision) return spec;
  return {
    ...spec,
    configuration: undefined,
    controlPlane: undefined,
    fips: undefined,
    imageContentSources: undefined,
    imagePolicy: undefined,
    pki: undefined,
    secretEncryption: undefined,
    kubeAPIServerDNSName: undefined,
    labels: undefined,
    nodeSelector: undefined,
    tolerations: undefined,
  };
}
