// The ConfigMaps through which Kubernetes tells pods whom to trust. Each function returns what is left to wait for.
import { certificates } from '../../control-plane/certificates.ts';
import { type FindSecret, requireValue, signers, trustBundle } from '../../control-plane/keys.ts';
import { systemNamespace } from '../../guest/node-daemon.ts';
import type { Client } from '../../kube/client.ts';
import { configMaps } from '../../kube/resources.ts';

export async function awaitRootBundle(
  client: Client,
  find: FindSecret,
  signal: AbortSignal,
): Promise<string | undefined> {
  const live = await client.get(
    configMaps,
    { namespace: systemNamespace, name: 'kube-root-ca.crt' },
    { signal },
  );
  return live?.data?.['ca.crt'] === trustBundle(find, signers.root)
    ? undefined
    : 'the controller manager to publish the new CA to pods';
}

/** The API server only ever adds to what aggregated API servers trust. */
export async function dropFromAggregation(
  client: Client,
  find: FindSecret,
  signal: AbortSignal,
): Promise<undefined> {
  const data = {
    'client-ca-file': requireValue(find, certificates.apiServer.secret, 'ca.crt'),
    'requestheader-client-ca-file': requireValue(find, certificates.aggregator.secret, 'ca.crt'),
  };
  await client.patch(
    configMaps,
    { namespace: systemNamespace, name: 'extension-apiserver-authentication' },
    { data },
    { signal },
  );
}
