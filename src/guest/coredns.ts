import { dnsAddress } from '../api/addresses.ts';
import { probes, unprivileged } from '../kube/container.ts';
import { configMaps, manifest, services, type KubeObject } from '../kube/resources.ts';
import type { AddonInput } from './addon-input.ts';
import { nodeDaemon, nonRoot, systemNamespace } from './node-daemon.ts';
import { systemAccount } from './rbac.ts';

// Tools look for the cluster's DNS under this name, whichever server is behind it.
const name = 'kube-dns';
const port = 1053;

// The cluster's own names are answered from memory. Caching them would only make a new Service's name fail for longer.
const corefile = `cluster.local:${port} in-addr.arpa:${port} ip6.arpa:${port} {
    errors
    ready
    kubernetes cluster.local in-addr.arpa ip6.arpa {
        pods insecure
        fallthrough in-addr.arpa ip6.arpa
    }
    forward . /etc/resolv.conf
    loadbalance
}
.:${port} {
    errors
    health {
        lameduck 5s
    }
    forward . /etc/resolv.conf {
        max_concurrent 1000
    }
    cache 30
    loop
}
`;

export function coreDNS({ release, serviceCIDR, builtinNetwork, handingOver }: AddonInput): KubeObject[] {
  const metadata = { name, namespace: systemNamespace };
  return [
    ...systemAccount(name, [
      {
        apiGroups: [''],
        resources: ['endpoints', 'namespaces', 'pods', 'services'],
        verbs: ['list', 'watch'],
      },
      { apiGroups: ['discovery.k8s.io'], resources: ['endpointslices'], verbs: ['list', 'watch'] },
    ]),
    manifest(configMaps, { metadata, data: { Corefile: corefile } }),
    manifest(services, {
      metadata,
      spec: {
        clusterIP: dnsAddress(serviceCIDR),
        selector: { 'k8s-app': name },
        ports: [
          { name: 'dns', protocol: 'UDP', port: 53, targetPort: port },
          { name: 'dns-tcp', protocol: 'TCP', port: 53, targetPort: port },
        ],
      },
    }),
    nodeDaemon({
      name,
      behindService: true,
      // A pod stays on the network that it started on, so these restart when the Builtin one comes or goes.
      config: builtinNetwork || handingOver ? corefile : [corefile, 'another network'],
      pod: {
        hostNetwork: undefined,
        serviceAccountName: name,
        securityContext: nonRoot,
        volumes: [{ name: 'config', configMap: { name } }],
      },
      container: {
        image: release.images.coredns,
        command: ['/coredns', '-conf', '/etc/coredns/Corefile'],
        volumeMounts: [{ name: 'config', mountPath: '/etc/coredns', readOnly: true }],
        resources: { requests: { cpu: '20m', memory: '40Mi' } },
        // The official binary carries this as a file capability, and cannot be executed without it.
        securityContext: unprivileged('NET_BIND_SERVICE'),
        ...probes({ port: 8080, live: '/health', readyPort: 8181, ready: '/ready' }),
      },
    }),
  ];
}
