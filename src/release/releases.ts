import { imageNameProblem } from '../api/image-validation.ts';

export const architectures = ['amd64', 'arm64'] as const;
export type Architecture = (typeof architectures)[number];

export interface Download {
  url: string;
  sha256: string;
}

export interface NodeDownloads {
  kubelet: Download;
  cni: Download;
}

/** What every release must have. */
export const coreComponents = [
  'etcd',
  'kube-apiserver',
  'kube-controller-manager',
  'kube-scheduler',
  'kube-proxy',
  'coredns',
  'haproxy',
  'pause',
] as const;

/** The component name of our own image. */
export const ownComponent = 'hypershift';

export const openShiftAPIComponent = 'openshift-apiserver';

/** By component. */
export type Images = Record<(typeof coreComponents)[number], string> & Record<string, string>;

/** What a cluster runs. */
export interface Release {
  /** As written in `spec.release.image`. */
  name: string;
  /** Of the release image, if it was read from one. */
  digest?: string;
  /** Of Kubernetes. */
  version: string;
  images: Images;
  downloads: Partial<Record<Architecture, NodeDownloads>>;
  /** YAML documents by network type. */
  networkManifests?: Partial<Record<string, string>>;
  /** If it is a release of OpenShift, or was made from one. `images` then has only what we run, under our names. */
  openShift?: { version: string; notRun: string[] };
}

/** For a component that a release may lack. */
export function imageOf(release: Release, component: string): string {
  const image = Object.hasOwn(release.images, component) && release.images[component];
  if (!image) throw new Error(`the release ${release.name} lacks the component ${component}`);
  return image;
}

const cniVersion = '1.8.0';
const cniChecksums: Record<Architecture, string> = {
  amd64: 'ab3bda535f9d90766cccc90d3dddb5482003dd744d7f22bcf98186bf8eea8be6',
  arm64: '57ce466fc3b79db1f19b8f4c63e07a1112306efa53c94fe810a2150dd9e07ddb',
};

export function cniDownload(arch: Architecture): Download {
  return {
    url: `https://github.com/containernetworking/plugins/releases/download/v${cniVersion}/cni-plugins-linux-${arch}-v${cniVersion}.tgz`,
    sha256: cniChecksums[arch],
  };
}

interface Entry {
  version: string;
  /** The tags that `kubeadm config images list` gives for this version. */
  tags: { etcd: string; coredns: string; pause: string };
  kubeletChecksums: Record<Architecture, string>;
}

/** 1.34 of 1.34.3. */
export function minorOf(version: string): string {
  return version.split('.', 2).join('.');
}

// The minor versions of these two programs follow those of Kubernetes, and their patches do not.
export function awsCloudControllerImage(version: string): string {
  return `registry.k8s.io/provider-aws/cloud-controller-manager:v${minorOf(version)}.0`;
}

export function autoscalerImage(version: string): string {
  // Not 1.33.0, which cannot follow a reference of Cluster API's v1beta2.
  return `registry.k8s.io/autoscaling/cluster-autoscaler:v${minorOf(version)}.1`;
}

function kubernetesRelease({ version, tags, kubeletChecksums }: Entry): Release {
  const official = (name: string): string => `registry.k8s.io/${name}:v${version}`;
  const downloads = (arch: Architecture): NodeDownloads => ({
    kubelet: {
      url: `https://dl.k8s.io/release/v${version}/bin/linux/${arch}/kubelet`,
      sha256: kubeletChecksums[arch],
    },
    cni: cniDownload(arch),
  });
  return {
    name: `kubernetes:${version}`,
    version,
    images: {
      etcd: `registry.k8s.io/etcd:${tags.etcd}`,
      // Kubernetes' own build of etcd leaves this program out.
      etcdutl: `registry.k8s.io/etcd:v${tags.etcd.replace(/-\d+$/, '')}`,
      'kube-apiserver': official('kube-apiserver'),
      'kube-controller-manager': official('kube-controller-manager'),
      'kube-scheduler': official('kube-scheduler'),
      'kube-proxy': official('kube-proxy'),
      coredns: `registry.k8s.io/coredns/coredns:${tags.coredns}`,
      haproxy: 'docker.io/library/haproxy:3.2.19-alpine',
      pause: `registry.k8s.io/pause:${tags.pause}`,
      'aws-cloud-controller-manager': awsCloudControllerImage(version),
    },
    downloads: { amd64: downloads('amd64'), arm64: downloads('arm64') },
  };
}

export const releases: Release[] = [
  kubernetesRelease({
    version: '1.34.3',
    tags: { etcd: '3.6.5-0', coredns: 'v1.12.1', pause: '3.10.1' },
    kubeletChecksums: {
      amd64: '0e759f40bbc717c05227ae3994b77786f58f59ffa0137a34958c6b26fa5bcbbd',
      arm64: '765b740e3ad9c590852652a2623424ec60e2dddce2c6280d7f042f56c8c98619',
    },
  }),
  kubernetesRelease({
    version: '1.33.4',
    tags: { etcd: '3.5.21-0', coredns: 'v1.12.0', pause: '3.10' },
    kubeletChecksums: {
      amd64: '109bd2607b054a477ede31c55ae814eae8e75543126dc4cea40b04424d843489',
      arm64: '623329b1a5f4858e3a5406d3947807b75144f4e71dde11ef1a71362c3a8619cc',
    },
  }),
];

export const defaultRelease = 'kubernetes:1.34.3';

/** Among the built-in releases. */
export function findRelease(image: string): Release | undefined {
  return releases.find(({ name }) => name === image);
}

function unknownReleaseMessage(image: string): string {
  const known = releases.map(({ name }) => name).join(' or ');
  return `${JSON.stringify(image)} is not a release that this version can run. Use ${known}, or a release image such as registry.example.com/release:1.34.3.`;
}

/** Why a name is neither a built-in release nor a release image. Without a "/" it is likelier a slip than an image on Docker Hub. */
export function releaseNameProblem(image: string): string | undefined {
  if (findRelease(image)) return undefined;
  if (!image.includes('/')) return unknownReleaseMessage(image);
  const problem = imageNameProblem(image);
  return problem && `${problem}.`;
}

export function resolveRelease(image: string): Release {
  const release = findRelease(image);
  if (!release) throw new Error(unknownReleaseMessage(image));
  return release;
}

/** For a release that has no `etcdutl` of its own. */
export function restoreImages({ version }: Release): Record<string, string> {
  const alike = releases.find((each) => minorOf(each.version) === minorOf(version));
  return alike ? { etcdutl: imageOf(alike, 'etcdutl') } : {};
}
