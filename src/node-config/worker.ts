import { contentHash } from '../kube/content-hash.ts';
import { renderKubeconfig } from '../kube/kubeconfig.ts';
import type { Locations } from '../release/image-rewriting.ts';
import type { Architecture } from '../release/releases.ts';
import { containerRuntime } from './container-runtime.ts';
import { downloads } from './downloads.ts';
import type { NodeConfig } from './ignition.ts';
import { kubelet, kubeletFiles, type KubeletInput } from './kubelet.ts';
import { resolver } from './resolver.ts';
import { clusterSettings, type NodeSettings } from './settings.ts';

export interface WorkerInput extends KubeletInput {
  arch: Architecture;
  settings?: NodeSettings;
  locations?: Locations;
}

/** Trust, tokens and endpoints. They change over a machine's life, so they are no part of its revision. */
export interface JoinInput {
  apiServerURL: string;
  apiServerCA: string;
  kubeletClientCA: string;
  bootstrapToken: string;
  pullSecret: string;
}

/** A hash of what the user asked for, not of our rendering, so that a new operator makes no new revision. */
export function revisionOf({ release, arch, dnsAddress, nodePoolName }: WorkerInput): string {
  return contentHash({ release: release.name, arch, dnsAddress, nodePoolName }, 8);
}

export function workerConfig(input: WorkerInput, join: JoinInput): NodeConfig {
  const parts = [
    containerRuntime(input.release, input.locations, join.pullSecret),
    downloads(input.release, input.arch),
    resolver(),
    kubelet(input),
    clusterSettings(input.settings),
  ];
  const bootstrap = {
    name: 'bootstrap',
    server: join.apiServerURL,
    ca: join.apiServerCA,
    token: join.bootstrapToken,
  };
  return {
    directories: parts.flatMap(({ directories }) => directories),
    units: parts.flatMap(({ units }) => units),
    files: [
      ...parts.flatMap(({ files }) => files),
      { path: kubeletFiles.clientCA, contents: join.kubeletClientCA },
      { path: kubeletFiles.bootstrapKubeconfig, contents: renderKubeconfig([bootstrap]), mode: 0o600 },
      { path: kubeletFiles.pullSecret, contents: join.pullSecret, mode: 0o600 },
    ],
  };
}
