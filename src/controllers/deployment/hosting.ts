// Finds the management cluster that runs a deployment's cluster, and judges whether it can be trusted now.
import { no, unknown, type Verdict, yes } from '../../api/conditions.ts';
import { hostingSecretOf, type HypershiftDeployment } from '../../api/hypershift-deployment.ts';
import type { Connection } from '../../kube/connection.ts';
import { isApiError, messageOf } from '../../kube/errors.ts';
import { keyOf } from '../../kube/keys.ts';
import { parseInlineKubeconfig } from '../../kube/kubeconfig.ts';
import { namespaces } from '../../kube/resources.ts';
import { keyProblem } from '../../kube/secret-data.ts';
import { creationHint } from '../hosted-cluster/inputs.ts';
import { textsOf } from '../user-objects.ts';
import type { Site, Sites } from './sites.ts';

const type = 'HostingClusterReachable';
const kubeconfigKey = 'kubeconfig';

export interface Hosting {
  verdict: Verdict;
  /** Only while its caches are current. What is missing from them does not exist. */
  site?: Site;
}

export async function findHosting(
  sites: Sites,
  deployment: HypershiftDeployment,
  home: Site,
  signal: AbortSignal,
): Promise<Hosting> {
  const name = hostingSecretOf(deployment);
  if (!name) return { site: home, verdict: yes(type, 'NA', 'The cluster runs on this management cluster.') };

  const key = keyOf(deployment.metadata);
  const connection = connectionIn(home, name);
  if (typeof connection === 'string') {
    sites.leave(key, [home]);
    return { verdict: no(type, 'MisConfigured', `spec.hostingCluster: ${connection}`) };
  }
  const site = sites.use(key, deployment.spec.hostingNamespace || home.namespace, connection);
  sites.leave(key, [home, site]);

  const what = `the hosting cluster of Secret ${keyOf(home.ref(name))}`;
  const unreachable = (error: unknown): Hosting => {
    const hint = isApiError(error, 404) ? '. Run hypershift install there' : '';
    return { verdict: no(type, 'Unreachable', `Cannot use ${what}: ${messageOf(error)}${hint}.`) };
  };
  if (site.failure) return unreachable(site.failure);
  if (!site.synced) return { verdict: unknown(type, 'Connecting', `Connecting to ${what}.`) };

  const recorded = deployment.status?.hosting?.clusterUID;
  try {
    site.identity ??= await identityOf(site, signal);
  } catch (error) {
    return unreachable(error);
  }
  if (recorded && site.identity.uid !== recorded) {
    const cause = site.identity.uid
      ? 'now leads to another cluster than the one that the cluster was made on'
      : 'may no longer read the namespace kube-system, by which the hosting cluster is known';
    return { verdict: no(type, 'MisConfigured', `Secret ${keyOf(home.ref(name))} ${cause}. Correct it.`) };
  }
  return { site, verdict: yes(type) };
}

/** Credentials that are confined to one namespace cannot tell clusters apart. */
async function identityOf({ client }: Site, signal: AbortSignal): Promise<{ uid: string | undefined }> {
  try {
    return { uid: (await client.get(namespaces, { name: 'kube-system' }, { signal }))?.metadata.uid };
  } catch (error) {
    if (isApiError(error, 403)) return { uid: undefined };
    throw error;
  }
}

/** Or what is wrong with the Secret. */
function connectionIn(home: Site, name: string): Connection | string {
  const what = `Secret ${keyOf(home.ref(name))}`;
  const secret = home.secrets.get(home.ref(name));
  const keys = [kubeconfigKey];
  if (!secret)
    return `${what} does not exist. ${creationHint(home.namespace, { kind: 'Secret', name, keys })}`;
  const texts = textsOf(secret);
  const problem = keyProblem(texts, keys);
  if (problem) return `${what} ${problem}`;
  try {
    const connection = parseInlineKubeconfig(texts[kubeconfigKey] ?? '');
    const isSecure = URL.parse(connection.server)?.protocol === 'https:';
    return isSecure
      ? connection
      : `${what} names a server without https, which Secrets would travel to in the clear.`;
  } catch (error) {
    return `${what} has an unusable ${messageOf(error)}.`;
  }
}
