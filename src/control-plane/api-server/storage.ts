import { flags } from '../../kube/container.ts';
import { certificates } from '../certificates.ts';
import type { Part } from '../component.ts';
import type { ControlPlane } from '../control-plane.ts';
import { etcdURLs } from '../components/etcd.ts';
import { certificateMount } from '../mounts.ts';

const etcdClient = certificateMount(certificates.etcdClient);

/** Where the API server keeps objects. */
export function storage(controlPlane: ControlPlane): Part {
  return {
    mounts: [etcdClient],
    flags: flags({
      'etcd-servers': etcdURLs(controlPlane).join(','),
      'etcd-cafile': etcdClient.ca,
      'etcd-certfile': etcdClient.cert,
      'etcd-keyfile': etcdClient.key,
    }),
  };
}
