import { flags } from '../../kube/container.ts';
import type { Part } from '../component.ts';
import type { ControlPlane } from '../control-plane.ts';

/** Where the API server listens, where it says it is, and the addresses that it gives to Services. */
export function networking({ network }: ControlPlane): Part {
  return {
    flags: flags({
      'advertise-address': network.advertised.host,
      'secure-port': network.podPort,
      // Every replica advertises the same address, and would withdraw it for all when it stops.
      'endpoint-reconciler-type': 'none',
      'service-cluster-ip-range': network.serviceCIDRs.join(','),
    }),
  };
}
