import { posix } from 'node:path';
import type * as z from 'zod';
import { blockFor, choice, immutable, list, object, reference, text, withRules } from '../fields.ts';
import { httpsUrl, snapshotUrl, storageSize } from '../formats.ts';
import { defaultEtcdSize } from '../values.ts';

const managed = object('An etcd that runs in the control plane.', {
  storage: object('Where its data is kept.', {
    type: choice('The kind of storage.', ['PersistentVolume']),
    persistentVolume: object('The volume that each member claims.', {
      size: immutable(storageSize('The size of the volume.').default(defaultEtcdSize)),
      storageClassName: immutable(
        text("The volume's storage class. Unset means the management cluster's default.").max(253),
      ).optional(),
    }).prefault({}),
    restoreSnapshotURL: immutable(
      list('A snapshot to start from, when the cluster is created.', snapshotUrl('An https or s3 URL.'), 1),
    ).optional(),
  }),
});

const unmanaged = object('An etcd that you run. It is never snapshotted, restored or erased.', {
  endpoint: httpsUrl('The client URL, or those of several members with commas between them.'),
  tls: object('How the API server authenticates to it.', {
    clientSecret: reference(
      'A Secret with the keys etcd-client-ca.crt, etcd-client.crt and etcd-client.key.',
    ),
  }),
  prefix: immutable(
    text(
      "The prefix of this cluster's keys. Unset means /<clusterID>. Prefixes on one endpoint must not overlap.",
    ).max(255),
  ).optional(),
});

export const etcd = withRules(
  object("The store of the hosted cluster's objects.", {
    managementType: immutable(choice('Who runs etcd: the operator, or you.', ['Managed', 'Unmanaged'])),
    managed: managed.optional(),
    unmanaged: unmanaged.optional(),
  }),
  blockFor('managementType', 'Managed', 'managed'),
  blockFor('managementType', 'Unmanaged', 'unmanaged'),
);

interface Storing {
  clusterID?: string | undefined;
  etcd: z.output<typeof etcd>;
}

/** The client URLs of an external etcd. A managed one has none. */
export function etcdEndpoints(spec: Storing): string[] {
  return spec.etcd.unmanaged?.endpoint.split(',') ?? [];
}

/**
 * Where a cluster's keys are in an external etcd, as the API server reads it: with a slash first and none last.
 * Upstream gives all clusters one prefix. Ours differ, since two URLs that look unrelated can be the same etcd.
 */
export function etcdPrefix(spec: Storing): string {
  return posix.resolve('/', spec.etcd.unmanaged?.prefix || (spec.clusterID ?? ''));
}
