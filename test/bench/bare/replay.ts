// The operator's baselines. Each takes what it has made, kind by kind.
import { generateKeyPair, sign } from 'node:crypto';
import { promisify } from 'node:util';
import { hostedClusters } from '../../../src/api/hosted-cluster.ts';
import { hostedControlPlanes } from '../../../src/api/hosted-control-plane.ts';
import { finalizer, labels } from '../../../src/api/names.ts';
import type { Client } from '../../../src/kube/client.ts';
import { Informer } from '../../../src/kube/informer.ts';
import { type KubeObject, type Resource, secrets } from '../../../src/kube/resources.ts';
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

/**
 * Adds what the operator's time would hold if its own code cost nothing: a watch on each kind, the keys, the finalizer, the
 * record that precedes their use, and one write of each status.
 */
export async function replayWithDuties(client: Client, made: Made[]): Promise<void> {
  const stop = abortController();
  const options = { log: capturedLog().log, signal: stop.signal };
  for (const { kind } of made) {
    const labelSelector = kind === hostedClusters ? undefined : labels.clusterID;
    new Informer(client, kind, { ...options, labelSelector }).onChange(() => {});
  }
  for (const { kind, copies, reported } of made) {
    const report = (metadata, status) => client.patch(kind, metadata, { status }, { subresource: 'status' });
    await inParallel(copies, async (copy) => {
      if (kind === secrets) await makeKeysOf(copy);
      await client.apply(kind, copy);
    });
    await inParallel(reported, async ({ metadata, status }) => {
      if (kind === hostedClusters)
        await client.patch(kind, metadata, { metadata: { finalizers: [finalizer] } });
      if (kind === hostedControlPlanes) await report(metadata, { state: status.state });
      await report(metadata, status);
    });
  }
  stop.abort();
}

/** OpenSSL's share alone. It leaves out the keys within kubeconfigs. */
async function makeKeysOf({ data = {} }): Promise<void> {
  for (const value of Object.values<string>(data)) {
    if (!atob(value).includes('PRIVATE KEY')) continue;
    const { privateKey, publicKey } = await promisify(generateKeyPair)('ec', { namedCurve: 'P-256' });
    privateKey.export({ type: 'pkcs8', format: 'pem' });
    sign('sha256', publicKey.export({ type: 'spki', format: 'der' }), privateKey);
  }
}
