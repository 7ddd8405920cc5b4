import { labels } from '../api/names.ts';
import { contentHash } from '../kube/content-hash.ts';
import { parseInlineKubeconfig, renderKubeconfig } from '../kube/kubeconfig.ts';
import type { Locations } from '../release/image-rewriting.ts';
import type { Architecture } from '../release/releases.ts';
import { containerRuntime } from './container-runtime.ts';
import { downloads } from './downloads.ts';
import type { NodeConfig } from './ignition.ts';
import { kubelet, kubeletDropIn, type KubeletInput } from './kubelet.ts';
import { mergeConfigs } from './merge.ts';
import { noUnplannedReboots } from './os-updates.ts';
import { kubeletFiles } from './paths.ts';
import type { PoolConfig } from './pool/read.ts';
import { recordsOf } from './records.ts';
import { resolver } from './resolver.ts';
import { clusterSettings, type NodeSettings } from './settings.ts';

export interface WorkerInput extends KubeletInput {
  arch: Architecture;
  settings?: NodeSettings;
  locations?: Locations;
  config?: PoolConfig;
}

/** What running nodes are brought when it changes. */
export interface NodeCredentials {
  apiServerCA: string;
  kubeletClientCA: string;
  pullSecret: string;
  /** A new value makes the kubelet ask for new certificates and tokens. */
  renewal?: string | undefined;
}

/** The cluster's own trust, tokens and endpoints. They change over a machine's life, so they are no part of its revision. */
export interface JoinInput extends NodeCredentials {
  apiServerURL: string;
  bootstrapToken: string;
}

/**
 * A hash of what the user asked for, not of our rendering, so that a new operator makes no new revision. Whatever
 * is at its default must be undefined in `requested`.
 */
export function revisionOf(
  basis: { release: { name: string }; arch: string; dnsAddress: string; nodePoolName: string },
  requested: Record<string, unknown> = {},
): string {
  const { release, arch, dnsAddress, nodePoolName } = basis;
  return contentHash({ release: release.name, arch, dnsAddress, nodePoolName, ...requested }, 8);
}

export function credentialsOf({
  kubeletClientCA,
  pullSecret,
  apiServerCA,
  renewal,
}: NodeCredentials): string {
  return contentHash([kubeletClientCA, pullSecret, apiServerCA, renewal ?? ''], 8);
}

/** Reads them back from a config. */
export function credentialsIn({ files }: NodeConfig): NodeCredentials {
  const text = (path: string): string => files.find((file) => file.path === path)?.contents.toString() ?? '';
  return {
    apiServerCA: parseInlineKubeconfig(text(kubeletFiles.bootstrapKubeconfig)).ca?.toString() ?? '',
    kubeletClientCA: text(kubeletFiles.clientCA),
    pullSecret: text(kubeletFiles.pullSecret),
    renewal: text(kubeletFiles.renewal) || undefined,
  };
}

export function workerConfig(input: WorkerInput, revision: string, join: JoinInput): NodeConfig {
  const { release, config, locations = { registryOverrides: [] } } = input;
  const imageContentSources = [...(config?.mirrors ?? []), ...(locations.imageContentSources ?? [])];
  const whole = mergeConfigs([
    containerRuntime(release, { ...locations, imageContentSources }, join.pullSecret),
    downloads(release, input.arch),
    resolver(),
    kubelet(input, {
      [labels.revision]: revision,
      [labels.credentials]: credentialsOf(join),
      ...(join.renewal && { [labels.renewal]: join.renewal }),
    }),
    noUnplannedReboots(),
    clusterSettings(input.settings),
    joining(join),
    {
      files: config?.kubelet.map((settings, index) =>
        kubeletDropIn(`30-pool-${String(index).padStart(3, '0')}`, settings),
      ),
    },
    config?.machine ?? {},
  ]);
  return { ...whole, files: [...whole.files, ...recordsOf(whole, revision)] };
}

function joining(join: JoinInput): Partial<NodeConfig> {
  const { apiServerURL: server, apiServerCA: ca, bootstrapToken: token } = join;
  const kubeconfig = renderKubeconfig([{ name: 'bootstrap', server, ca, token }]);
  return {
    files: [
      { path: kubeletFiles.clientCA, contents: join.kubeletClientCA },
      { path: kubeletFiles.bootstrapKubeconfig, contents: kubeconfig, mode: 0o600 },
      { path: kubeletFiles.pullSecret, contents: join.pullSecret, mode: 0o600 },
      ...(join.renewal ? [{ path: kubeletFiles.renewal, contents: join.renewal }] : []),
    ],
  };
}
