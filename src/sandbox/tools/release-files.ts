import { type Architecture, cniDownload } from '../../release/releases.ts';
import type { ReleaseFile } from './tool.ts';

const sums = {
  etcd: {
    amd64: 'b414b27a5ad05f7cb01395c447c85d3227e3fb1c176e51757a283b817f645ccc',
    arm64: '8e68c55e6d72b791a9e98591c755af36f6f55aa9eca63767822cd8a3817fdb23',
  },
  containerd: {
    amd64: '7a8c262deb63becc877e82d23749e4f99f4a17e8e660f9b8c257ca87a5c056b6',
    arm64: '97457594ff8549cb82d664306593cafd3d2c781c706f9fffed885a46d8919bec',
  },
  runc: {
    amd64: '8781ab9f71c12f314d21c8e85f13ca1a82d90cf475aa5131a7b543fcc5487543',
    arm64: '3c9a8e9e6dafd00db61f4611692447ebab4a56388bae4f82192aed67b66df712',
  },
  coredns: {
    amd64: '886206d686363cd7d71c62ac47287692b954da3dfc9bcbffedd80d4b69358001',
    arm64: 'f1c9030a7fbf3c9f5421894211b3bee62de7e77d260fc4282a0d8104376b6300',
  },
  registry: {
    amd64: 'b1f750ecbe09f38e2143e22c61a25e3da2afe1510d9522859230b480e642ceff',
    arm64: '7d2252eeeac97dd60fb9b36bebd15b95d7f947c4c82b8e0824cb55233ece9cd0',
  },
} satisfies Record<string, Record<Architecture, string>>;

function onGitHub(repository: string, version: string, file: string): string {
  return `https://github.com/${repository}/releases/download/v${version}/${file}`;
}

export function kubernetes(version: string, arch: Architecture): ReleaseFile {
  const file = `kubernetes-server-linux-${arch}.tar.gz`;
  return {
    url: `https://dl.k8s.io/v${version}/${file}`,
    checksum: { file: `${file}.sha512` },
    member: (program) => `kubernetes/server/bin/${program}`,
  };
}

export function etcd(arch: Architecture): ReleaseFile {
  const name = `etcd-v3.5.16-linux-${arch}`;
  return {
    url: onGitHub('etcd-io/etcd', '3.5.16', `${name}.tar.gz`),
    checksum: { sum: sums.etcd[arch] },
    member: (program) => `${name}/${program}`,
  };
}

export function containerd(arch: Architecture): ReleaseFile {
  return {
    url: onGitHub('containerd/containerd', '1.7.28', `containerd-1.7.28-linux-${arch}.tar.gz`),
    checksum: { sum: sums.containerd[arch] },
    member: (program) => `bin/${program}`,
  };
}

export function runc(arch: Architecture): ReleaseFile {
  return {
    url: onGitHub('opencontainers/runc', '1.3.3', `runc.${arch}`),
    checksum: { sum: sums.runc[arch] },
  };
}

export function cniPlugins(arch: Architecture): ReleaseFile {
  const { url, sha256 } = cniDownload(arch);
  return { url, checksum: { sum: sha256 }, member: (program) => program };
}

export function coredns(arch: Architecture): ReleaseFile {
  return {
    url: onGitHub('coredns/coredns', '1.12.1', `coredns_1.12.1_linux_${arch}.tgz`),
    checksum: { sum: sums.coredns[arch] },
    member: (program) => program,
  };
}

export function registry(arch: Architecture): ReleaseFile {
  return {
    url: onGitHub('distribution/distribution', '2.8.3', `registry_2.8.3_linux_${arch}.tar.gz`),
    checksum: { sum: sums.registry[arch] },
    member: () => 'registry',
  };
}
