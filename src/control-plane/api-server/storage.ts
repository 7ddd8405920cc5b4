import { etcdEndpoints, etcdPrefix } from '../../api/spec/etcd.ts';
import { flags } from '../../kube/container.ts';
import { certificates } from '../certificates.ts';
import type { Part } from '../component.ts';
import { etcdURL } from '../components/etcd-gate.ts';
import type { ControlPlane } from '../control-plane.ts';
import { encryption, externalEtcd } from '../identity-roles.ts';
import { certificateMount, secretMount } from '../mounts.ts';

const etcdClient = certificateMount(certificates.etcdClient);

/** Where the API server keeps objects. */
export function storage(controlPlane: ControlPlane): Part {
  return controlPlane.spec.etcd.unmanaged ? external(controlPlane) : managed(controlPlane);
}

function managed(controlPlane: ControlPlane): Part {
  return {
    mounts: [etcdClient],
    flags: flags({
      'etcd-servers': etcdURL(controlPlane),
      'etcd-cafile': etcdClient.ca,
      'etcd-certfile': etcdClient.cert,
      'etcd-keyfile': etcdClient.key,
    }),
  };
}

function external({ spec, inputs }: ControlPlane): Part {
  const [client, keys] = [inputs[externalEtcd.role], inputs[encryption.role]].map(
    (input) => input && secretMount(input.secret),
  );
  if (!client) throw new Error("the external etcd's client Secret has not been copied to the namespace");
  return {
    mounts: keys ? [client, keys] : [client],
    flags: flags({
      'etcd-servers': etcdEndpoints(spec).join(','),
      'etcd-prefix': etcdPrefix(spec),
      'etcd-cafile': `${client.path}/${externalEtcd.ca}`,
      'etcd-certfile': `${client.path}/${externalEtcd.cert}`,
      'etcd-keyfile': `${client.path}/${externalEtcd.key}`,
      'encryption-provider-config': keys && `${keys.path}/${encryption.file}`,
    }),
  };
}
