export type Architecture = 'amd64' | 'arm64';

export interface Download {
  url: string;
  sha256: string;
}

export type ImageName =
  | 'etcd'
  | 'kube-apiserver'
  | 'kube-controller-manager'
  | 'kube-scheduler'
  | 'kube-proxy'
  | 'coredns'
  | 'haproxy'
  | 'pause';

/** What a cluster runs, apart from our own image. */
export interface Release {
  /** As written in `spec.release.image`. */
  name: string;
  version: string;
  images: Record<ImageName, string>;
  cniVersion: string;
  downloads: Record<Architecture, { kubelet: Download; cni: Download }>;
}
