import type { Architecture } from '../../release/releases.ts';
import type { ReleaseFile } from './tool.ts';

function onGitHub(repository: string, version: string, file: string): string {
  return `https://github.com/${repository}/releases/download/v${version}/${file}`;
}

export function kubernetes(version: string, architecture: Architecture): ReleaseFile {
  const file = `kubernetes-server-linux-${architecture}.tar.gz`;
  return {
    url: `https://dl.k8s.io/v${version}/${file}`,
    checksum: { file: `${file}.sha512` },
    member: (program) => `kubernetes/server/bin/${program}`,
  };
}

export function etcd(architecture: Architecture): ReleaseFile {
  const name = `etcd-v3.5.16-linux-${architecture}`;
  return {
    url: onGitHub('etcd-io/etcd', '3.5.16', `${name}.tar.gz`),
    checksum: { file: 'SHA256SUMS' },
    member: (program) => `${name}/${program}`,
  };
}

export function containerd(architecture: Architecture): ReleaseFile {
  const file = `containerd-1.7.28-linux-${architecture}.tar.gz`;
  return {
    url: onGitHub('containerd/containerd', '1.7.28', file),
    checksum: { file: `${file}.sha256sum` },
    member: (program) => `bin/${program}`,
  };
}

export function runc(architecture: Architecture): ReleaseFile {
  return {
    url: onGitHub('opencontainers/runc', '1.3.3', `runc.${architecture}`),
    checksum: { file: 'runc.sha256sum' },
  };
}

export function cniPlugins(architecture: Architecture): ReleaseFile {
  const file = `cni-plugins-linux-${architecture}-v1.8.0.tgz`;
  return {
    url: onGitHub('containernetworking/plugins', '1.8.0', file),
    checksum: { file: `${file}.sha256` },
    member: (program) => program,
  };
}

export function coredns(architecture: Architecture): ReleaseFile {
  const file = `coredns_1.12.1_linux_${architecture}.tgz`;
  return {
    url: onGitHub('coredns/coredns', '1.12.1', file),
    checksum: { file: `${file}.sha256` },
    member: (program) => program,
  };
}

export function registry(architecture: Architecture): ReleaseFile {
  const file = `registry_2.8.3_linux_${architecture}.tar.gz`;
  return {
    url: onGitHub('distribution/distribution', '2.8.3', file),
    checksum: { file: `${file}.sha256` },
    member: () => 'registry',
  };
}
