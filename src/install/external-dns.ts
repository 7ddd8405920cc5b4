// external-dns turns the host names on our Services and Routes into records in a cloud's DNS.
import type { EnvVar } from 'kubernetes-types/core/v1.d.ts';
import { priorityClassNames } from '../api/components.ts';
import { group, labels, managedBy } from '../api/names.ts';
import { flags, probes, unprivileged } from '../kube/container.ts';
import { contentHash } from '../kube/content-hash.ts';
import {
  clusterRoleBindings,
  clusterRoles,
  type Deployment,
  deployments,
  type KubeObject,
  manifest,
  secrets,
  serviceAccounts,
} from '../kube/resources.ts';
import { encodeData } from '../kube/secret-data.ts';
import { selectorText } from '../kube/selector.ts';
import { locationsOf } from '../release/image-rewriting.ts';
import type { ExternalDNSProvider } from './external-dns-providers.ts';
import type { OperatorSettings } from './operator.ts';

export interface ExternalDNSSettings {
  provider: ExternalDNSProvider;
  image: string;
  domains: string[];
  /** Marks records as this management cluster's. Those with this mark and no Service or Route are deleted. */
  ownerID: string;
  /** Whether the management cluster serves OpenShift's Routes. external-dns exits if it cannot list them. */
  watchesRoutes: boolean;
  googleProject?: string | undefined;
  /** The user's own Secret. Without one, `credentials` go into ours. */
  secretName?: string | undefined;
  /** With neither this nor `secretName`, the pod uses the identity that the cloud gives it. */
  credentials?: string | undefined;
}

type Placement = Pick<OperatorSettings, 'namespace' | 'assignsUserIDs' | 'registryOverrides'>;

export const externalDNSName = 'external-dns';
export const credentialsKey = 'credentials';
export const ownerFlag = 'txt-owner-id';

// Prefixed, because a management cluster often has an external-dns of its own.
const roleName = 'hypershift-external-dns';
const ownSecretName = 'external-dns-credentials';
const credentialsFolder = '/etc/provider';
const credentialsFile = `${credentialsFolder}/${credentialsKey}`;
const healthPort = 7979;

// Not the operator's labels, by which the CLI finds the operator's Deployment and pods.
const ownLabels = { [labels.managedBy]: managedBy, 'app.kubernetes.io/name': roleName };

/** Selects every object that is rendered here. */
export const externalDNSSelector = selectorText(ownLabels);

/** In the order in which to apply them. */
export function externalDNSObjects(placement: Placement, dns: ExternalDNSSettings): KubeObject[] {
  const { namespace } = placement;
  return [...access(namespace, dns), ...ownSecret(namespace, dns), deployment(placement, dns)];
}

function access(namespace: string, { watchesRoutes }: ExternalDNSSettings): KubeObject[] {
  const metadata = { name: roleName, labels: ownLabels };
  const verbs = ['list', 'watch'];
  return [
    manifest(serviceAccounts, { metadata: { name: externalDNSName, namespace, labels: ownLabels } }),
    manifest(clusterRoles, {
      metadata,
      rules: [
        { apiGroups: [''], resources: ['services'], verbs },
        ...(watchesRoutes ? [{ apiGroups: ['route.openshift.io'], resources: ['routes'], verbs }] : []),
      ],
    }),
    manifest(clusterRoleBindings, {
      metadata,
      roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: clusterRoles.kind, name: roleName },
      subjects: [{ kind: serviceAccounts.kind, name: externalDNSName, namespace }],
    }),
  ];
}

function ownSecret(namespace: string, { secretName, credentials }: ExternalDNSSettings): KubeObject[] {
  if (secretName !== undefined || credentials === undefined) return [];
  const metadata = { name: ownSecretName, namespace, labels: ownLabels };
  return [manifest(secrets, { metadata, data: encodeData({ [credentialsKey]: credentials }) })];
}

function args(dns: ExternalDNSSettings): string[] {
  const sources = ['service', ...(dns.watchesRoutes ? ['openshift-route'] : [])];
  return [
    ...sources.flatMap((source) => flags({ source })),
    // For the other types it would have to read every pod, node and EndpointSlice.
    ...['LoadBalancer', 'ExternalName'].flatMap((type) => flags({ 'service-type-filter': type })),
    ...dns.domains.flatMap((domain) => flags({ 'domain-filter': domain })),
    ...flags({
      'label-filter': `${labels.managedBy}=${managedBy}`,
      // Since v0.22 the default has no "alpha". It would see no host names, and delete every record.
      'annotation-prefix': 'external-dns.alpha.kubernetes.io/',
      policy: 'sync',
      registry: 'txt',
      [ownerFlag]: dns.ownerID,
      // The owner of *.apps would otherwise be recorded at a-*.apps, which most providers refuse.
      'txt-wildcard-replacement': 'wildcard',
      'metrics-address': `:${healthPort}`,
      provider: dns.provider,
      'azure-config-file': dns.provider === 'azure' ? credentialsFile : undefined,
      'google-project': dns.googleProject,
    }),
    '--events',
  ];
}

function environment(provider: ExternalDNSProvider, hasCredentials: boolean): EnvVar[] {
  const fileIn = (name: string): EnvVar[] => (hasCredentials ? [{ name, value: credentialsFile }] : []);
  return {
    // Route 53 is global, but the SDK finds no endpoint without a region.
    aws: [{ name: 'AWS_REGION', value: 'us-east-1' }, ...fileIn('AWS_SHARED_CREDENTIALS_FILE')],
    azure: [],
    google: fileIn('GOOGLE_APPLICATION_CREDENTIALS'),
  }[provider];
}

function deployment(placement: Placement, dns: ExternalDNSSettings): Deployment {
  const { namespace, assignsUserIDs, registryOverrides = [] } = placement;
  const { provider, credentials } = dns;
  const secretName = dns.secretName ?? (credentials && ownSecretName);
  const items = [{ key: credentialsKey, path: credentialsKey }];
  return manifest(deployments, {
    metadata: { name: externalDNSName, namespace, labels: ownLabels },
    spec: {
      replicas: 1,
      // It elects no leader, so two pods would undo each other's changes.
      strategy: { type: 'Recreate' },
      selector: { matchLabels: ownLabels },
      template: {
        metadata: {
          // Azure's webhook gives a workload identity's token only to pods that ask.
          labels: { ...ownLabels, ...(provider === 'azure' && { 'azure.workload.identity/use': 'true' }) },
          // It reads the file as it starts.
          ...(credentials && { annotations: { [`${group}/credentials-hash`]: contentHash(credentials) } }),
        },
        spec: {
          serviceAccountName: externalDNSName,
          priorityClassName: priorityClassNames.operator,
          // It takes EXTERNAL_DNS_* variables as flags, and a Service's links could be named so.
          enableServiceLinks: false,
          securityContext: {
            runAsNonRoot: true,
            ...(!assignsUserIDs && { runAsUser: 65532 }),
            seccompProfile: { type: 'RuntimeDefault' },
          },
          ...(secretName && { volumes: [{ name: credentialsKey, secret: { secretName, items } }] }),
          containers: [
            {
              name: externalDNSName,
              image: locationsOf(dns.image, { registryOverrides })[0],
              args: args(dns),
              env: environment(provider, Boolean(secretName)),
              ...(secretName && {
                volumeMounts: [{ name: credentialsKey, mountPath: credentialsFolder, readOnly: true }],
              }),
              ports: [{ name: 'metrics', containerPort: healthPort }],
              resources: { requests: { cpu: '10m', memory: '64Mi' } },
              securityContext: unprivileged(),
              terminationMessagePolicy: 'FallbackToLogsOnError',
              ...probes({ port: healthPort, live: '/healthz', ready: '/healthz' }),
            },
          ],
        },
      },
    },
  });
}
