// The parts of installing external-dns that need the management cluster.
import { isOurs } from '../../api/marks.ts';
import {
  credentialsKey,
  externalDNSName,
  externalDNSSelector,
  type ExternalDNSSettings,
  ownerFlag,
} from '../../install/external-dns.ts';
import { servedVersions } from '../../kube/discovery.ts';
import {
  clusterRoleBindings,
  clusterRoles,
  deployments,
  type KubeObject,
  namespaces,
  type Resource,
  secrets,
  serviceAccounts,
} from '../../kube/resources.ts';
import { secretValue } from '../../kube/secret-data.ts';
import type { Management } from '../management-cluster.ts';
import { warn } from '../terminal.ts';
import { projectOf } from './dns-credentials.ts';
import type { DNSRequest } from './dns-settings.ts';

/** In the order in which to delete them. */
const resources: Resource[] = [deployments, secrets, clusterRoleBindings, clusterRoles, serviceAccounts];

export async function completeDNSRequest(
  management: Management,
  namespace: string,
  request: DNSRequest,
): Promise<ExternalDNSSettings> {
  const { client, signal } = management;
  const { secretName } = request;
  const ownerID = request.ownerID ?? (await clusterID(management));
  await warnOfNewOwner(management, namespace, ownerID);
  const credentials = secretName
    ? await storedCredentials(management, namespace, secretName)
    : request.credentials;
  return {
    ...request,
    ownerID,
    googleProject:
      request.googleProject ?? (request.provider === 'google' ? projectOf(credentials) : undefined),
    watchesRoutes:
      request.watchesRoutes || (await servedVersions(client, 'route.openshift.io', signal)).length > 0,
    credentials,
  };
}

/** Removes what an earlier install made for external-dns, and this one did not. */
export async function pruneExternalDNS(
  { client, signal }: Management,
  namespace: string,
  applied: KubeObject[],
  secretName: string | undefined,
): Promise<void> {
  const kept = new Set(applied.map(({ kind, metadata }) => `${kind}/${metadata.name}`));
  // --external-dns-secret may name the Secret that --external-dns-credentials once made.
  if (secretName) kept.add(`${secrets.kind}/${secretName}`);
  for (const resource of resources) {
    const selection = { labelSelector: externalDNSSelector, ...(resource.namespaced && { namespace }) };
    for (const { metadata } of await client.list(resource, { ...selection, signal })) {
      if (kept.has(`${resource.kind}/${metadata.name}`)) continue;
      await client.delete(resource, metadata, { uid: metadata.uid, signal });
      if (resource === deployments)
        warn('external-dns was removed, since --external-dns-provider was not given');
    }
  }
}

/** Unique to the management cluster, and the same at every install. */
async function clusterID({ client, signal }: Management): Promise<string> {
  const uid = (await client.get(namespaces, { name: 'kube-system' }, { signal }))?.metadata.uid;
  if (uid) return uid;
  throw new Error('there is no namespace kube-system to take an ID from. Give --external-dns-txt-owner-id');
}

async function warnOfNewOwner({ client, signal }: Management, namespace: string, id: string): Promise<void> {
  const live = await client.get(deployments, { namespace, name: externalDNSName }, { signal });
  if (!live || !isOurs(live)) return;
  const prefix = `--${ownerFlag}=`;
  const args = live.spec?.template.spec?.containers[0]?.args;
  const before = args?.find((arg) => arg.startsWith(prefix))?.slice(prefix.length);
  if (before === undefined || before === id) return;
  warn(
    `the owner ID of external-dns changes from ${before} to ${id}, so it will neither update nor delete the ` +
      `records that it has made. To keep them, install with --external-dns-txt-owner-id ${before}`,
  );
}

/** A missing Secret is only a warning, because its namespace may be one that this install makes. */
async function storedCredentials(
  { client, signal }: Management,
  namespace: string,
  name: string,
): Promise<string | undefined> {
  const secret = await client.get(secrets, { namespace, name }, { signal });
  const stored = secretValue(secret, credentialsKey);
  if (stored) return stored;
  const command = `kubectl create secret generic ${name} --namespace ${namespace} --from-file=${credentialsKey}=FILE`;
  if (secret) {
    throw new Error(
      `--external-dns-secret: Secret ${namespace}/${name} has nothing under the key "${credentialsKey}". ` +
        `Nothing was changed.\nRecreate it with: ${command}`,
    );
  }
  warn(`there is no Secret ${namespace}/${name}, and external-dns will wait for it. Run: ${command}`);
  return undefined;
}
