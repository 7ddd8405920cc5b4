// containerd mirrors a whole registry, and can put a path before a repository's name but cannot change that name.
import { keychainOf, type Credential } from '../oci/credentials.ts';
import { isRepositoryPrefix, tryReference } from '../oci/reference.ts';
import type { Locations } from '../release/image-rewriting.ts';
import type { NodeFile } from './ignition.ts';

export const hostsFolder = '/etc/containerd/certs.d';

interface Mirror {
  /** The host that it stands in for. */
  source: string;
  /** As the user wrote it. */
  target: string;
  url: string;
}

function mirrorOf(source: string, target: string): Mirror | undefined {
  if (!isRepositoryPrefix(source) || !isRepositoryPrefix(target)) return undefined;
  const [sourceHost = '', ...sourcePath] = source.split('/');
  const [host = '', ...path] = target.split('/');
  const kept = path.splice(Math.max(path.length - sourcePath.length, 0));
  if (kept.join('/') !== sourcePath.join('/')) return undefined;
  return { source: sourceHost, target, url: [`https://${apiHost(host)}/v2`, ...path].join('/') };
}

function mirrorsOf({ registryOverrides, imageContentSources = [] }: Locations): Mirror[] {
  const listed = imageContentSources
    .toSorted((a, b) => b.source.length - a.source.length)
    .flatMap(({ source, mirrors = [] }) => mirrors.map((target) => ({ source, target })));
  return [...registryOverrides, ...listed].flatMap(({ source, target }) => mirrorOf(source, target) ?? []);
}

/** The positions of the sources that have a mirror which containerd cannot be told of. */
export function unmirroredSources(sources: Locations['imageContentSources'] = []): number[] {
  return sources.flatMap(({ source, mirrors = [] }, index) =>
    mirrors.some((target) => !mirrorOf(source, target)) ? [index] : [],
  );
}

export function hostsFiles(locations: Locations): NodeFile[] {
  const mirrors = mirrorsOf(locations);
  return [...new Set(mirrors.map(({ source }) => source))].map((source) => {
    const urls = new Set(mirrors.filter((each) => each.source === source).map(({ url }) => url));
    const tables = [...urls].map(
      (url) => `[host.${tomlText(url)}]\ncapabilities = ["pull", "resolve"]\noverride_path = true\n`,
    );
    return { path: `${hostsFolder}/${source}/hosts.toml`, contents: tables.join('\n') };
  });
}

/**
 * The kubelet gives containerd only the credentials for a pod's image as it is named. Those for mirrors, and for
 * the pause image, must be in containerd's own config. It takes one for each host.
 */
export function credentialTables(locations: Locations, pauseImage: string, pullSecret: string): string {
  const keychain = keychainOf(pullSecret);
  const repositories = mirrorsOf(locations).map(({ target }) => {
    const [registry = '', ...path] = target.split('/');
    return { registry, repository: path.join('/') };
  });
  const byHost = new Map<string, Credential>();
  for (const repository of [tryReference(pauseImage) ?? [], repositories].flat()) {
    const credential = keychain(repository);
    const host = apiHost(repository.registry);
    // containerd has no setting for a ready-made bearer token.
    if ((credential?.username || credential?.identityToken) && !byHost.has(host))
      byHost.set(host, credential);
  }
  return [...byHost]
    .map(([host, { username, password, identityToken }]) => {
      const values = identityToken ? { identitytoken: identityToken } : { username, password };
      const lines = Object.entries(values).map(([key, value = '']) => `${key} = ${tomlText(value)}\n`);
      return `\n[plugins."io.containerd.grpc.v1.cri".registry.configs.${tomlText(host)}.auth]\n${lines.join('')}`;
    })
    .join('');
}

function apiHost(registry: string): string {
  return registry === 'docker.io' ? 'registry-1.docker.io' : registry;
}

// JSON's escapes are TOML's, but it leaves DEL bare.
function tomlText(text: string): string {
  return JSON.stringify(text).replaceAll('\u007f', String.raw`\u007f`);
}
