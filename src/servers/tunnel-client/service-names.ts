// An agent is on its node's network, where the names of Services mean nothing.
import { isIP } from 'node:net';
import type { Client } from '../../kube/client.ts';
import { services } from '../../kube/resources.ts';

const serviceName = /^([a-z\d-]{1,63})\.([a-z\d-]{1,63})\.svc(?:\.cluster\.local)?\.?$/;

/** What a node can dial to reach `host`. */
export async function resolveService(
  client: Pick<Client, 'get'>,
  host: string,
  signal: AbortSignal,
): Promise<string> {
  const [, name, namespace] = serviceName.exec(host.toLowerCase()) ?? [];
  if (!name) return host;
  const { spec } = (await client.get(services, { namespace, name }, { signal })) ?? {};
  if (!spec) throw new Error(`there is no Service ${namespace}/${name}`);
  if (spec.type === 'ExternalName' && spec.externalName) return spec.externalName;
  if (spec.clusterIP && isIP(spec.clusterIP)) return spec.clusterIP;
  throw new Error(`the Service ${namespace}/${name} has no cluster IP`);
}
