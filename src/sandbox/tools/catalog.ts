import * as makers from './release-files.ts';
import type { Tool } from './tool.ts';

/** The version behind `kubectl` and the integration tests. */
const newestKubernetes = '1.34.3';
const olderKubernetes = '1.33.4';

const kubernetesPrograms = [
  'kube-apiserver',
  'kube-controller-manager',
  'kube-scheduler',
  'kubelet',
  'kube-proxy',
  'kubectl',
  'kubeadm',
] as const;
export type KubernetesProgram = (typeof kubernetesPrograms)[number];

function kubernetes(version: string): Tool {
  return {
    name: `kubernetes-${version}`,
    programs: [...kubernetesPrograms],
    conda: { version, packages: ['kubernetes-server', 'kubernetes-node', 'kubernetes-client'] },
    download: (architecture) => makers.kubernetes(version, architecture),
  };
}

const coredns: Tool = {
  name: 'coredns',
  programs: ['coredns'],
  conda: { version: '1.8.4', packages: ['coredns'] },
  download: makers.coredns,
};

// Debian 12 has etcd 3.4, on which a watch without a resourceVersion fails.
const etcd: Tool = {
  name: 'etcd',
  programs: ['etcd', 'etcdctl', 'etcdutl'],
  debian: {
    suite: 'trixie',
    version: '3.5.16',
    packages: ['etcd-server', 'etcd-client'],
    folders: ['usr/bin'],
  },
  download: makers.etcd,
};

// The rest come from Debian 12, because Debian 13's builds need a newer C library than most machines have.
const suite = 'bookworm';

const containerd: Tool = {
  name: 'containerd',
  programs: ['containerd', 'containerd-shim-runc-v2', 'ctr'],
  debian: { suite, version: '1.6.20', packages: ['containerd'], folders: ['usr/bin'] },
  download: makers.containerd,
};

// runc starts itself again with an empty environment, so it must use the machine's libseccomp. apt needs it too.
const runc: Tool = {
  name: 'runc',
  programs: ['runc'],
  debian: { suite, version: '1.1.5', packages: ['runc'], folders: ['usr/sbin'] },
  download: makers.runc,
};

export const cniPlugins: Tool = {
  name: 'cni-plugins',
  programs: ['bridge', 'host-local', 'loopback', 'portmap'],
  debian: { suite, version: '1.1.1', packages: ['containernetworking-plugins'], folders: ['usr/lib/cni'] },
  download: makers.cniPlugins,
};

const registry: Tool = {
  name: 'registry',
  programs: ['docker-registry'],
  debian: { suite, version: '2.8.2', packages: ['docker-registry'], folders: ['usr/bin'] },
  download: makers.registry,
};

const ignitionFolder = 'usr/lib/dracut/modules.d/30ignition';
const ignition: Tool = {
  name: 'ignition',
  programs: ['ignition'],
  debian: { suite, version: '2.14.0', packages: ['ignition'], folders: [ignitionFolder] },
  host: { package: 'ignition', folders: [`/${ignitionFolder}`] },
};

export const nftables: Tool = {
  name: 'nftables',
  programs: ['nft'],
  debian: {
    suite,
    version: '1.0.6',
    packages: ['nftables'],
    folders: ['usr/sbin'],
    libraries: words(`
      libnftables1 libnftnl11 libmnl0 libxtables12 libjansson4 libgmp10 libedit2 libtinfo6 libbsd0 libmd0`),
  },
  host: { package: 'nftables' },
};

export const iproute2: Tool = {
  name: 'iproute2',
  programs: ['ip'],
  debian: {
    suite,
    version: '6.1.0',
    packages: ['iproute2'],
    folders: ['bin'],
    libraries: words('libbpf1 libelf1 zlib1g libmnl0 libbsd0 libmd0 libcap2 libselinux1 libpcre2-8-0'),
  },
  host: { package: 'iproute2 (or iproute)' },
};

const haproxy: Tool = {
  name: 'haproxy',
  programs: ['haproxy'],
  debian: {
    suite,
    version: '2.6.12',
    packages: ['haproxy'],
    folders: ['usr/sbin'],
    libraries: words(`
      libssl3 liblua5.3-0 libopentracing-c-wrapper0 libopentracing1 libpcre2-8-0
      libsystemd0 libcap2 libgcrypt20 libgpg-error0 liblzma5 libzstd1 liblz4-1`),
  },
  host: { package: 'haproxy' },
};

const busybox: Tool = {
  name: 'busybox',
  programs: ['busybox'],
  debian: { suite, version: '1.35.0', packages: ['busybox-static'], folders: ['bin'] },
  host: { package: 'busybox' },
};

// Stands in for pause, as it does in Podman's pods.
const catatonit: Tool = {
  name: 'catatonit',
  programs: ['catatonit'],
  debian: { suite, version: '0.1.7', packages: ['catatonit'], folders: ['usr/bin'] },
  host: { package: 'catatonit', folders: ['/usr/libexec/catatonit', '/usr/libexec/podman'] },
};

// The tests check that these read our release images.
const releaseReaders: Tool[] = [
  { name: 'crane', programs: ['crane'], conda: { version: '0.21.6', packages: ['crane'] } },
  {
    name: 'oc',
    programs: ['oc'],
    conda: { version: '4.20.2', packages: ['openshift-cli'] },
    host: { package: 'openshift-cli' },
  },
];

// The tests check every node config with it.
const ignitionValidate: Tool = {
  name: 'ignition-validate',
  programs: ['ignition-validate'],
  debian: { suite, version: '2.14.0', packages: ['ignition'], folders: ['usr/bin'] },
  host: { package: 'ignition (or ignition-validate)' },
};

// The tests run our alerts, and install our chart and kustomizations, with these.
const fleetTools: Tool[] = [
  // Debian's build cannot discover pods, and conda-forge's has no promtool.
  {
    name: 'promtool',
    programs: ['promtool'],
    debian: { suite, version: '2.42.0', packages: ['prometheus'], folders: ['usr/bin'] },
  },
  {
    name: 'prometheus',
    programs: ['prometheus'],
    conda: { version: '2.34.0', packages: ['prometheus'] },
  },
  {
    name: 'alertmanager',
    // Debian's build does not start without its templates.
    programs: ['prometheus-alertmanager', 'amtool', 'default.tmpl', 'email.tmpl'],
    debian: {
      suite,
      version: '0.25.0',
      packages: ['prometheus-alertmanager'],
      folders: ['usr/bin', 'usr/share/prometheus/alertmanager'],
    },
  },
  { name: 'helm', programs: ['helm'], conda: { version: '4.2.0', packages: ['kubernetes-helm'] } },
  { name: 'kustomize', programs: ['kustomize'], conda: { version: '5.8.1', packages: ['kustomize'] } },
];

function words(text: string): string[] {
  return text.trim().split(/\s+/);
}

/** Where two tools have a program of the same name, the first one's is on the PATH. */
export const toolSets = {
  network: [iproute2],
  'release-readers': releaseReaders,
  fleet: fleetTools,
  validators: [ignitionValidate],
  'api-server': [kubernetes(newestKubernetes), etcd],
  sandbox: [
    kubernetes(newestKubernetes),
    kubernetes(olderKubernetes),
    etcd,
    coredns,
    containerd,
    runc,
    cniPlugins,
    registry,
    ignition,
    nftables,
    iproute2,
    haproxy,
    busybox,
    catatonit,
  ],
} satisfies Record<string, Tool[]>;
