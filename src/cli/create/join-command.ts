// The cluster is given what kubeadm reads only now, so that one which never uses it tells strangers nothing.
import { dnsAddress, hostPort } from '../../api/addresses.ts';
import { timestampOf } from '../../api/formats.ts';
import { lastCompleted } from '../../api/history.ts';
import type { HostedCluster } from '../../api/hosted-cluster.ts';
import { controlPlaneNamespace } from '../../api/names.ts';
import { publicationOf } from '../../control-plane/control-plane.ts';
import { checkedSuffix, signers, trustBundle } from '../../control-plane/keys.ts';
import { networkOf } from '../../control-plane/network.ts';
import { endpointsOf } from '../../control-plane/publishing.ts';
import { hasMachines } from '../../controllers/node-pool/members.ts';
import { nodeSettings } from '../../controllers/node-pool/settings.ts';
import {
  clusterInfo,
  kubeadmJoiners,
  kubeadmObjects,
  poolGroup,
  publicKeyPin,
  type KubeadmInput,
} from '../../guest/kubeadm.ts';
import { bootstrapTokenSecret, joiningNodes, newBootstrapToken } from '../../guest/node-access.ts';
import { Client } from '../../kube/client.ts';
import { keyOf } from '../../kube/keys.ts';
import * as kinds from '../../kube/resources.ts';
import { shellQuote } from '../../kube/shell-quote.ts';
import { sleep } from '../../kube/waiting.ts';
import { kubeletConfiguration } from '../../node-config/kubelet.ts';
import { kubeletSettings } from '../../node-config/settings.ts';
import { adminConnection } from '../admin-connection.ts';
import { availabilityStep } from '../cluster-steps.ts';
import {
  requireCluster,
  requireInstalled,
  requirePool,
  withManagement,
  type Management,
} from '../management-cluster.ts';
import { print, warn } from '../terminal.ts';
import { asPerson, waking } from '../waking.ts';
import type { JoinFlags } from './options.ts';
import { warnOfMissingMachineNetwork } from './warnings.ts';

const resources = [
  kinds.configMaps,
  kinds.roles,
  kinds.roleBindings,
  kinds.clusterRoles,
  kinds.clusterRoleBindings,
  kinds.secrets,
];
const signatureWait = { attempts: 100, ms: 200 };
const longestTtlMs = 7 * 24 * 60 * 60 * 1000;

export function createJoinCommand(flags: JoinFlags): Promise<void> {
  const { namespace, nodepool, ttl } = flags;
  if (!flags.name && !nodepool) throw new Error('give --name, --nodepool or both');
  if (ttl.ms > longestTtlMs) throw new Error('--ttl: a token must expire, and within 168h');
  return withManagement(flags, async (management) => {
    await requireInstalled(management);
    const pool = nodepool
      ? await requirePool(management, { namespace, name: nodepool }, flags.name)
      : undefined;
    const cluster = await requireCluster(management, {
      namespace,
      name: pool?.spec.clusterName ?? flags.name ?? '',
    });
    if (pool && hasMachines(pool, cluster))
      throw new Error(
        `--nodepool: ${nodepool} makes its own machines, and counts no other. Give --name alone.`,
      );
    const input = await inputOf(management, cluster);
    warnOfMissingMachineNetwork(cluster);
    warn(
      'kubeadm brings a node no pull secret, mirror, proxy, SSH key or pool config. For those, use: hypershift create user-data',
    );

    const token = newBootstrapToken();
    const secret = bootstrapTokenSecret(
      { token, expires: timestampOf(new Date(Date.now() + ttl.ms)) },
      {
        description: 'Made by hypershift create join-command',
        'usage-bootstrap-signing': 'true',
        'auth-extra-groups': [joiningNodes, kubeadmJoiners, ...(nodepool ? [poolGroup(nodepool)] : [])].join(
          ',',
        ),
      },
    );
    const guest = new Client(asPerson(await adminConnection(management, cluster)), {
      fieldManager: 'hypershift-cli',
    });
    await waking(() => prepare(guest, [...kubeadmObjects(input), secret], token, management.signal)).finally(
      () => guest.close(),
    );
    const pin = publicKeyPin(input.apiServerCA);
    print(
      ['kubeadm', 'join', input.endpoint, '--token', token, '--discovery-token-ca-cert-hash', pin]
        .map(shellQuote)
        .join(' '),
    );
  });
}

async function inputOf({ client, signal }: Management, cluster: HostedCluster): Promise<KubeadmInput> {
  const { metadata, spec, status } = cluster;
  if (spec.adoption)
    throw new Error(
      `${keyOf(metadata)} came from kubeadm, and has its own config. Use: kubeadm token create --print-join-command`,
    );
  const endpoint = endpointsOf(publicationOf(cluster))?.forNodes;
  const version = lastCompleted(status?.version?.history)?.version;
  const available = availabilityStep(cluster);
  if (!available.done || !endpoint || !version)
    throw new Error(`${keyOf(metadata)} is not available: ${available.message}`);

  const bundle = async (name: typeof signers.root | typeof signers.kubeletClient): Promise<string> => {
    const read = (secret: string): Promise<kinds.Secret | undefined> =>
      client.get(kinds.secrets, { namespace: controlPlaneNamespace(metadata), name: secret }, { signal });
    const secret = (await read(name + checkedSuffix)) ?? (await read(name));
    return trustBundle(() => secret, name);
  };
  const { serviceCIDR, serviceCIDRs } = networkOf(spec);
  return {
    endpoint: hostPort(endpoint.host, endpoint.port),
    version,
    serviceCIDRs,
    apiServerCA: await bundle(signers.root),
    kubeletClientCA: await bundle(signers.kubeletClient),
    kubelet: {
      ...kubeletConfiguration(dnsAddress(serviceCIDR), '/etc/kubernetes/pki/ca.crt'),
      ...kubeletSettings(nodeSettings({ spec, inputs: {} }, version)),
    },
  };
}

/** kubeadm believes `cluster-info` once the controller manager has signed it with the token. */
async function prepare(
  guest: Client,
  objects: kinds.KubeObject[],
  token: string,
  signal: AbortSignal,
): Promise<void> {
  for (const resource of resources) {
    for (const object of objects.filter(({ kind }) => kind === resource.kind))
      await guest.apply<kinds.KubeObject>(resource, object, { signal });
  }
  for (let attempt = 0; attempt < signatureWait.attempts; attempt++) {
    const info = await guest.get(kinds.configMaps, clusterInfo, { signal });
    if (info?.data?.[`jws-kubeconfig-${token.split('.')[0]}`]) return;
    await sleep(signatureWait.ms, signal);
  }
  throw new Error(
    "the cluster's controller manager has not signed the token. If the operator was upgraded, wait for: hypershift rollout status",
  );
}
