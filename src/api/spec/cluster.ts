import * as z from 'zod';
import {
  choice,
  flag,
  freeForm,
  immutable,
  list,
  object,
  optionalChoice,
  optionalReference,
  options,
  reference,
  setOnce,
  text,
  textMap,
  texts,
} from '../fields.ts';
import { dnsName, identifier, pause, url, uuid } from '../formats.ts';
import { availabilityPolicies } from '../values.ts';
import { adoption } from './adoption.ts';
import { autoscaling } from './autoscaling.ts';
import { capabilities } from './capabilities.ts';
import { configuration } from './configuration.ts';
import { controlPlane, tolerations } from './control-plane-pods.ts';
import { etcd } from './etcd.ts';
import { imagePolicy } from './image-policy.ts';
import { backup, sleep } from './lifecycle.ts';
import { networking } from './networking.ts';
import { clusterPlatform } from './platform.ts';
import { secretEncryption } from './secret-encryption.ts';
import { services } from './services.ts';
import { pki } from './pki.ts';

const maxSelectors = 20;
const metricsSet = optionalChoice('Which metrics are collected.', ['Telemetry', 'SRE', 'All']);

const dns = object("The cluster's domain, <baseDomainPrefix>.<baseDomain>, and the zones that hold it.", {
  baseDomain: immutable(dnsName('The domain that the cluster is under.')),
  baseDomainPrefix: immutable(dnsName("Unset means the cluster's name; empty means no prefix.")).optional(),
  publicZoneID: immutable(text('The ID of the public DNS zone.').max(253)).optional(),
  privateZoneID: immutable(text('The ID of the private DNS zone.').max(253)).optional(),
});

/** The spec fields that a HostedCluster hands down to its HostedControlPlane. */
export const sharedSpec = {
  clusterID: setOnce(uuid("The cluster's identity, in backups too. Generated if unset.")).optional(),
  infraID: setOnce(
    identifier('The name that cloud resources are tagged with. Generated if unset.'),
  ).optional(),
  platform: clusterPlatform,
  pullSecret: reference('A Secret whose key .dockerconfigjson holds credentials for image registries.'),
  services,
  networking: networking.prefault({}),
  etcd: etcd.prefault({ managementType: 'Managed', managed: { storage: { type: 'PersistentVolume' } } }),
  dns: dns.optional(),
  kubeAPIServerDNSName: dnsName('Another name for the API server, with a kubeconfig of its own.').optional(),
  controllerAvailabilityPolicy: immutable(
    choice('Whether the control plane is replicated.', availabilityPolicies).default('HighlyAvailable'),
  ),
  infrastructureAvailabilityPolicy: choice(
    "Whether the cluster's own services on its nodes are replicated.",
    availabilityPolicies,
  ).default('SingleReplica'),
  channel: text('The channel that updates are looked for in.').optional(),
  updateService: url('The service that publishes the graph of updates.').optional(),
  sshKey: optionalReference('A Secret whose key id_rsa.pub may log in to every node.'),
  issuerURL: immutable(
    url('The issuer of service account tokens.').default('https://kubernetes.default.svc'),
  ),
  serviceAccountSigningKey: optionalReference(
    'A Secret whose entry "key" signs service account tokens. Its entry old-key.pub, if any, also verifies them.',
  ),
  configuration: configuration.optional(),
  operatorConfiguration: freeForm(
    'Settings for the operators in an OpenShift release, stored unchecked.',
  ).optional(),
  auditWebhook: optionalReference('A Secret whose key webhook-kubeconfig says where to send audit events.'),
  imageContentSources: list(
    'Mirrors that the release, the control plane and the nodes pull images from.',
    z.object({
      source: text('The repository that image names refer to.').min(1),
      mirrors: texts(
        'Repositories to use in its place. Our pods name the first; the release and other pods try each in order.',
      ).optional(),
    }),
    255,
  ).optional(),
  additionalTrustBundle: optionalReference('A ConfigMap whose key ca-bundle.crt holds more CAs to trust.'),
  secretEncryption: secretEncryption.optional(),
  fips: immutable(
    flag(
      'Runs the control plane and the nodes in FIPS 140 mode. The condition FIPSMode says how far that goes.',
    ),
  ).optional(),
  pausedUntil: pause('Holds all changes until this time or, with "true", until it is removed.').optional(),
  olmCatalogPlacement: immutable(
    choice('The cluster that runs the catalogues of operators.', ['management', 'guest']).default(
      'management',
    ),
  ),
  nodeSelector: textMap('Labels that a management node needs in order to run control-plane pods.')
    .meta({ maxProperties: maxSelectors })
    .optional(),
  tolerations: tolerations.optional(),
  labels: textMap('Labels to add to control-plane pods.').optional(),
  autoscaling: autoscaling.optional(),
  autoNode: freeForm('Settings for provisioning nodes with Karpenter, stored unchecked.').optional(),
  capabilities: capabilities.prefault({}),
  monitoring: options("The control plane's metrics.", {
    metricsSet,
    metricsForwarding: object('Whether they are also served inside the hosted cluster.', {
      mode: choice('Forward serves them there.', ['Forward', 'None']),
      metricsSet,
    }),
  }).optional(),
  controlPlane: controlPlane.optional(),
  pki: pki.optional(),
  adoption: adoption.optional(),
  addons: list(
    'Manifests to keep applied in the hosted cluster, such as a CNI or a CSI driver.',
    reference('A ConfigMap whose values are YAML manifests.'),
  ).optional(),
  imagePolicy: imagePolicy.optional(),
  backup: backup.optional(),
  sleep: sleep.optional(),
};
