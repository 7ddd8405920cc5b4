// The flags of `create cluster` that become settings of the HostedCluster.
import { type Command, Option } from 'commander';
import {
  availabilityPolicies,
  defaultClusterNetwork,
  defaultEtcdSize,
  defaultServiceNetwork,
  networkTypes,
  endpointAccessTypes,
} from '../../api/values.ts';
import { defaultRelease } from '../../release/releases.ts';
import { choice, collect, collectList } from '../flags.ts';

export function addClusterSettings(command: Command): void {
  for (const add of [addImages, addPublishing, addNetwork, addControlPlane, addTrust, addOthers])
    add(command);
}

function addImages(command: Command): void {
  command
    .optionsGroup('Images:')
    .option('--release-image <release>', 'release to run: a built-in one, or a release image', defaultRelease)
    .option('--pull-secret <file>', 'Docker config file with credentials for registries (default: none)')
    .option('--image-content-sources <file>', 'YAML list of repositories (source) and their mirrors')
    .option(
      '--control-plane-operator-image <image>',
      "image of ours to run (default: the release's, else the operator's)",
    );
}

function addPublishing(command: Command): void {
  const balancers = new Option(
    '--expose-through-load-balancer',
    'give each service a load balancer, in place of a node port',
  );
  command
    .optionsGroup('Publishing:')
    .option(
      '--external-api-server-address <host>',
      "where clients and nodes reach the node ports (default: a management node's address)",
    )
    .addOption(balancers.conflicts('externalDnsDomain'))
    .option(
      '--external-dns-domain <domain>',
      'publish through one router on port 443, as api-NAME.DOMAIN and the like',
    )
    .addOption(
      choice(
        '--endpoint-access <access>',
        'whether nodes, or all clients, use an internal load balancer',
        endpointAccessTypes,
        'Public',
      ),
    )
    .option('--kas-dns-name <name>', 'another name for the API server, with a kubeconfig of its own');
}

function addNetwork(command: Command): void {
  const dual = new Option('--default-dual', 'use the default ranges of both IPv4 and IPv6');
  command
    .optionsGroup('Network:')
    .option('--base-domain <domain>', 'DNS domain that the cluster is under')
    .option('--base-domain-prefix <prefix>', 'what comes before it, or "none" (default: the name)')
    .addOption(choice('--network-type <type>', 'pod network', networkTypes, 'Builtin'))
    .option('--allocate-node-cidrs', 'with --network-type Other, give each node a range for its pods')
    .option(
      '--cluster-cidr <cidr>',
      `range for pods, one per IP family (default: ${defaultClusterNetwork})`,
      collectList,
    )
    .option(
      '--service-cidr <cidr>',
      `range for Services, one per IP family (default: ${defaultServiceNetwork})`,
      collectList,
    )
    .option('--machine-cidr <cidr>', "range that holds the nodes' addresses, one per IP family", collectList)
    .addOption(dual.conflicts(['clusterCidr', 'serviceCidr']));
}

function addControlPlane(command: Command): void {
  command
    .optionsGroup('Control plane:')
    .addOption(
      choice(
        '--control-plane-availability-policy <policy>',
        'whether the control plane is replicated',
        availabilityPolicies,
        'SingleReplica',
      ),
    )
    .option(
      '--node-selector <key=value>',
      'label that its management nodes must have; repeatable',
      collectList,
    )
    .option(
      '--toleration <fields>',
      'taint that its pods tolerate, as in key=dedicated,operator=Exists,effect=NoSchedule; repeatable',
      collect,
    )
    .option('--pods-labels <key=value>', 'label for its pods; repeatable', collectList)
    .option('--etcd-storage-class <name>', "storage class for etcd (default: the management cluster's)")
    .option('--etcd-storage-size <size>', "size of etcd's volume", defaultEtcdSize);
}

function addTrust(command: Command): void {
  command
    .optionsGroup('Trust:')
    .option('--additional-trust-bundle <file>', 'PEM certificates of more CAs to trust')
    .option('--ssh-key <file>', 'public keys that may log in to every node')
    .addOption(
      new Option('--generate-ssh', 'make a key pair for that, in the Secret NAME-ssh-key').conflicts(
        'sshKey',
      ),
    )
    .option('--oidc-issuer-url <url>', 'issuer of service account tokens')
    .option(
      '--sa-token-issuer-private-key-path <file>',
      'PEM private key that signs them (default: generated)',
    );
}

function addOthers(command: Command): void {
  command
    .optionsGroup('Other settings:')
    .option(
      '--addon <file>',
      'YAML manifests to keep applied in the cluster, such as a CNI; repeatable',
      collect,
    )
    .option('--feature-set <name>', 'set of feature gates, such as TechPreviewNoUpgrade')
    .addOption(
      choice(
        '--infra-availability-policy <policy>',
        'whether services on the nodes should be replicated',
        availabilityPolicies,
        'SingleReplica',
      ),
    )
    .option(
      '--pausedUntil <time>',
      'hold the cluster and its pool until an RFC 3339 time or, with "true", for good',
    )
    .option('--infra-id <id>', 'name that cloud resources are tagged with (default: generated)')
    .option('--labels <key=value>', 'label for the HostedCluster; repeatable', collectList)
    .option('--annotations <key=value>', 'annotation for the HostedCluster; repeatable', collect);
}
