import type { KubeObject } from '../../src/kube/resources.ts';

/** What it takes to make a stored object again. */
export function copyOf(object: KubeObject): KubeObject {
  const { name, namespace, labels, annotations = {} } = object.metadata;
  const ours = Object.entries(annotations).filter(([key]) => !key.includes('kubernetes.io/'));
  const copy = {
    ...structuredClone(object),
    metadata: { name, namespace, labels, annotations: Object.fromEntries(ours) },
  };
  delete copy.status;
  delete copy.spec?.volumeName;
  return copy;
}
