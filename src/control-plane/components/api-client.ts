import { flags } from '../../kube/container.ts';
import type { ContainerSpec } from '../component.ts';
import { kubeconfigKey } from '../credentials.ts';
import { certificateMount, secretMount } from '../mounts.ts';

interface ApiClient {
  port: number;
  kubeconfig: { secret: string };
  serving: { secret: string };
}

/** The flags, mounts and probes that the controller manager and the scheduler have in common. */
export function apiClient({
  port,
  kubeconfig,
  serving,
}: ApiClient): Pick<ContainerSpec, 'mounts' | 'health' | 'ports'> & { flags: string[] } {
  const config = secretMount(kubeconfig.secret);
  const configFile = `${config.path}/${kubeconfigKey}`;
  const tls = certificateMount(serving);
  return {
    mounts: [config, tls],
    ports: { 'https-metrics': port },
    health: { port, scheme: 'HTTPS', live: '/healthz', ready: '/healthz' },
    flags: flags({
      kubeconfig: configFile,
      'authentication-kubeconfig': configFile,
      'authorization-kubeconfig': configFile,
      // The look-up happens once at start, and one refused connection would crash the pod into back-off.
      'authentication-skip-lookup': true,
      // As for etcd's metrics, the network policy decides who reads them. One Prometheus can then scrape every cluster.
      'authorization-always-allow-paths': '/healthz,/readyz,/livez,/metrics',
      'client-ca-file': tls.ca,
      'secure-port': port,
      'tls-cert-file': tls.cert,
      'tls-private-key-file': tls.key,
      // Twice the defaults, so that the program outlasts a restart of the API server.
      'leader-elect-lease-duration': '30s',
      'leader-elect-renew-deadline': '20s',
      'leader-elect-retry-period': '4s',
      profiling: false,
    }),
  };
}
