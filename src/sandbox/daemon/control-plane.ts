import { apiServiceAddress } from '../../api/addresses.ts';
import { kubernetesServiceHosts } from '../../control-plane/internal-names.ts';
import { flags } from '../../kube/container.ts';
import { issueCertificate } from '../../pki/certificates.ts';
import { defaultRelease, resolveRelease } from '../../release/releases.ts';
import { pathIn } from '../layout.ts';
import { writeFiles } from '../linux/files.ts';
import { pollUntilClear } from '../linux/poll.ts';
import { apiServerPort, podCIDR, serviceCIDR } from '../network/address-plan.ts';
import { apiServerObstacle } from '../readiness.ts';
import type { KubernetesProgram } from '../tools/catalog.ts';
import type { Daemon } from './context.ts';
import { issueKubeconfig, type Keys } from './credentials.ts';
import { supervise } from './supervise.ts';

// The router's loopback interface is its own, so etcd needs no TLS.
const etcdURL = 'http://127.0.0.1:2379';

/** Starts the management cluster's control plane, and resolves when its API server is ready. */
export async function startControlPlane(daemon: Daemon, keys: Keys): Promise<void> {
  const { tools, router, client, signal } = daemon;
  const { version } = resolveRelease(defaultRelease);
  const start = (program: KubernetesProgram, options: Parameters<typeof flags>[0]): void =>
    void supervise(program, [tools.kubernetes(version, program), ...flags(options)], daemon);

  const etcdFlags = flags({
    'data-dir': '../etcd',
    'listen-client-urls': etcdURL,
    'advertise-client-urls': etcdURL,
    // The default names localhost, which a host without /etc/hosts cannot resolve.
    'listen-peer-urls': 'http://127.0.0.1:2380',
    'log-level': 'warn',
  });
  void supervise('etcd', [tools.path('etcd'), ...etcdFlags], daemon);

  await writeCredentials(daemon, keys);
  start('kube-apiserver', {
    'etcd-servers': etcdURL,
    'advertise-address': router.plan.router,
    'bind-address': router.plan.router,
    'secure-port': apiServerPort,
    'service-cluster-ip-range': serviceCIDR,
    'allow-privileged': true,
    'authorization-mode': 'Node,RBAC',
    'enable-admission-plugins': 'NodeRestriction',
    'client-ca-file': 'ca.crt',
    'tls-cert-file': 'server.crt',
    'tls-private-key-file': 'server.key',
    'kubelet-certificate-authority': 'ca.crt',
    'kubelet-client-certificate': 'kubelet-client.crt',
    'kubelet-client-key': 'kubelet-client.key',
    'kubelet-preferred-address-types': 'InternalIP',
    'service-account-issuer': 'https://kubernetes.default.svc',
    'service-account-key-file': 'service-account.pub',
    'service-account-signing-key-file': 'service-account.key',
    'proxy-client-cert-file': 'front-proxy.crt',
    'proxy-client-key-file': 'front-proxy.key',
    'requestheader-client-ca-file': 'front-proxy-ca.crt',
    'requestheader-allowed-names': 'front-proxy',
    'requestheader-username-headers': 'X-Remote-User',
    'requestheader-group-headers': 'X-Remote-Group',
    'requestheader-extra-headers-prefix': 'X-Remote-Extra-',
  });
  await pollUntilClear(() => apiServerObstacle(client, signal), { timeoutMs: 300_000, signal });

  // With one of each, an election would only make a restart wait for the old lease to run out.
  const singleton = { 'leader-elect': false, 'secure-port': 0 };
  start('kube-scheduler', { ...singleton, kubeconfig: 'kube-scheduler.kubeconfig' });
  start('kube-controller-manager', {
    ...singleton,
    kubeconfig: 'kube-controller-manager.kubeconfig',
    'use-service-account-credentials': true,
    'service-account-private-key-file': 'service-account.key',
    'root-ca-file': 'ca.crt',
    'cluster-signing-cert-file': 'ca.crt',
    'cluster-signing-key-file': 'ca.key',
    'allocate-node-cidrs': true,
    'cluster-cidr': podCIDR,
    'service-cluster-ip-range': serviceCIDR,
    'kube-api-qps': 200,
    'kube-api-burst': 400,
    // By default it makes this folder under the host's /usr.
    'flex-volume-plugin-dir': 'volume-plugins',
  });
}

async function writeCredentials({ home, router: { plan } }: Daemon, keys: Keys): Promise<void> {
  const { root, frontProxy, serviceAccount } = keys;
  const pairs = {
    ca: root,
    server: await issueCertificate(root, {
      commonName: 'kube-apiserver',
      hosts: [plan.router, apiServiceAddress(serviceCIDR), ...kubernetesServiceHosts],
      usages: ['server'],
    }),
    'kubelet-client': await issueCertificate(root, {
      commonName: 'kube-apiserver',
      groups: ['system:masters'],
      usages: ['client'],
    }),
    'front-proxy': await issueCertificate(frontProxy, { commonName: 'front-proxy', usages: ['client'] }),
  };
  const files: Record<string, string> = {
    'front-proxy-ca.crt': frontProxy.cert,
    'service-account.key': serviceAccount.key,
    'service-account.pub': serviceAccount.publicKey,
  };
  for (const [name, { cert, key }] of Object.entries(pairs)) {
    files[`${name}.crt`] = cert;
    files[`${name}.key`] = key;
  }
  for (const program of ['kube-controller-manager', 'kube-scheduler']) {
    files[`${program}.kubeconfig`] = await issueKubeconfig(root, plan, { commonName: `system:${program}` });
  }
  writeFiles(pathIn(home, 'run'), files, 0o600);
}
