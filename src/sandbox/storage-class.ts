import { manifest, storageClasses } from '../kube/resources.ts';

export const provisioner = 'sandbox.hypershift.openshift.io/local';

export const defaultStorageClass = manifest(storageClasses, {
  metadata: { name: 'local', annotations: { 'storageclass.kubernetes.io/is-default-class': 'true' } },
  provisioner,
  volumeBindingMode: 'WaitForFirstConsumer',
  reclaimPolicy: 'Delete',
});
