// How Cluster API's own manager is run, and what it has in common with the providers' controllers.
import { flags } from '../../kube/container.ts';
import { clusterNameLabel } from './kinds.ts';

const version = 'v1.12.11';

export const manager = {
  /** Its name in a release. */
  component: 'cluster-capi-controllers',
  /** For a release that does not name it. */
  image: `registry.k8s.io/cluster-api/cluster-api-controller:${version}`,
  /** Published with that image. */
  components: `https://github.com/kubernetes-sigs/cluster-api/releases/download/${version}/core-components.yaml`,
  /** What it needs besides `controllerCommand`. */
  flags: flags({
    // The preflight checks are about kubeadm's control planes.
    'feature-gates': 'MachinePool=false,MachineSetPreflightChecks=false',
    // The CRDs are shared by every cluster, and are not this one's to change.
    'skip-crd-migration-phases': 'StorageVersionMigration,CleanupManagedFields',
  }),
};

export const controllerHealth = { port: 9440, live: '/healthz', ready: '/readyz' };

/**
 * For the manager and for any provider. Nothing calls their webhook servers, but none starts without a tls.crt and a
 * tls.key in `certificateFolder`.
 */
export function controllerCommand(namespace: string, certificateFolder: string): string[] {
  return [
    '/manager',
    ...flags({
      namespace,
      'leader-elect': true,
      'health-addr': `:${controllerHealth.port}`,
      'diagnostics-address': 0,
      'webhook-cert-dir': certificateFolder,
    }),
  ];
}

/** Where the manager looks for the hosted cluster's kubeconfig. It sees no Secret that lacks these labels. */
export function managerKubeconfig(infraID: string): {
  name: string;
  key: string;
  labels: Record<string, string>;
} {
  return { name: `${infraID}-kubeconfig`, key: 'value', labels: { [clusterNameLabel]: infraID } };
}
