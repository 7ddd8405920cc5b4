// The operator's baselines. Each takes what it has made, kind by kind.
import { hostedClusters } from '../../../src/api/hosted-cluster.ts';
import { labels } from '../../../src/api/names.ts';
import type { Client } from '../../../src/kube/client.ts';
import { Informer } from '../../../src/kube/informer.ts';
import type { KubeObject, Resource } from '../../../src/kube/resources.ts';
import { abortController } from '../../../src/kube/waiting.ts';
import { capturedLog } from '../../support/captured-log.ts';
import { inParallel } from './fleet.ts';

export interface Made {
  kind: Resource<KubeObject>;
  copies: KubeObject[];
  /** The objects whose status was written, by the operator or by the benchmark. */
  reported: KubeObject[];
}

export async function replay(client: Client, made: Made[]): Promise<void> {
  for (const { kind, copies } of made) await inParallel(copies, (copy) => client.apply(kind, copy));
}

/** Adds what no operator can leave out: a watch on each kind, and one write of each status. */
export async function replayWatchedAndReported(client: Client, made: Made[]): Promise<void> {
  const stop = abortController();
  for (const { kind } of made) {
    const labelSelector = kind === hostedClusters ? undefined : labels.clusterID;
    new Informer(client, kind, { log: capturedLog().log, signal: stop.signal, labelSelector }).onChange(
      () => {},
    );
  }
  await replay(client, made);
  for (const { kind, reported } of made)
    await inParallel(reported, ({ metadata, status }) =>
      client.patch(kind, metadata, { status }, { subresource: 'status' }),
    );
  stop.abort();
}
