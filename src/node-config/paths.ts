// The files on a node that more than one part of its config, or a script, must know.

export const kubeletFiles = {
  config: '/etc/kubernetes/kubelet.yaml',
  dropIns: '/etc/kubernetes/kubelet.conf.d',
  bootstrapKubeconfig: '/etc/kubernetes/bootstrap-kubeconfig',
  /** Who may call the kubelet. */
  clientCA: '/etc/kubernetes/ca.crt',
  pullSecret: '/var/lib/kubelet/config.json',
  /** The kubelet writes these two itself. */
  kubeconfig: '/var/lib/kubelet/kubeconfig',
  certificates: '/var/lib/kubelet/pki',
  renewal: '/etc/kubernetes/renewal',
};

export const containerdConfigFile = '/etc/containerd/config.toml';
export const containerdDropIns = '/etc/containerd/conf.d';
export const unitFolder = '/etc/systemd/system';

/** Drop-ins of ours for units, whose names a pool may not use. */
export const unitDropIns = { runtime: '10-hypershift.conf', environment: '20-cluster-settings.conf' };

export const ownFolder = '/etc/hypershift';
export const environmentFile = `${ownFolder}/environment`;

export const scriptFolder = '/opt/hypershift';
export const downloadScript = `${scriptFolder}/install`;
export const trustScript = `${scriptFolder}/trust`;

/** What a config has put on a node, an item to a line, so that the next one can take it away. */
export const records = {
  files: `${ownFolder}/installed/files`,
  units: `${ownFolder}/installed/units`,
  sshKeys: `${ownFolder}/installed/ssh-keys`,
  kernelArguments: `${ownFolder}/installed/kernel-arguments`,
};

/** Present only while a whole config is installed. */
export const revisionFile = `${ownFolder}/revision`;
