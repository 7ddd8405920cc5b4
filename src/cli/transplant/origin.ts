import type { Origin } from '../../backup/etcd-source.ts';
import { portForward } from '../../kube/port-forward.ts';
import type { Management } from '../management-cluster.ts';

/** The CLI has no route to pods, so it reaches etcd by port-forward. */
export function throughApiServer(management: Management): Origin {
  const { client } = management;
  return {
    ...management,
    reach: ({ metadata }, port) => ({
      host: metadata.name,
      connect: (signal) => portForward(client, metadata, port, signal),
    }),
  };
}
