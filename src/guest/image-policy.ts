// What image admission needs inside a hosted cluster.
import type {
  MutatingWebhook,
  MutatingWebhookConfiguration,
} from 'kubernetes-types/admissionregistration/v1.d.ts';
import { activeImagePolicy, imagePolicyUser } from '../api/image-policy.ts';
import { certificates } from '../control-plane/certificates.ts';
import type { ControlPlane } from '../control-plane/control-plane.ts';
import { imagePolicyRoute } from '../control-plane/direct-routes.ts';
import { verifierPaths } from '../control-plane/image-policy-config.ts';
import { systemImages } from '../control-plane/image-policy-exemptions.ts';
import type { FindSecret } from '../control-plane/keys.ts';
import { crds, manifest, resource, type KubeObject, type Resource, type Stored } from '../kube/resources.ts';
import { secretValue } from '../kube/secret-data.ts';
import { clusterImagePolicies, imagePolicies, policyCrd, policyGroup } from './image-policy-kinds.ts';
import { userAccess } from './rbac.ts';

export const mutatingWebhooks = resource<Stored<MutatingWebhookConfiguration>>(
  'admissionregistration.k8s.io/v1',
  'MutatingWebhookConfiguration',
  'mutatingwebhookconfigurations',
  'Cluster',
);

export const imagePolicyResources: Resource[] = [crds, mutatingWebhooks];

/** The webhook comes last, since it denies everything until the others exist. */
export function imagePolicyObjects(controlPlane: ControlPlane, find: FindSecret): KubeObject[] {
  const policy = activeImagePolicy(controlPlane.spec);
  const ca = secretValue(find(certificates.imagePolicyServer.secret), 'ca.crt');
  if (!policy || !ca) return [];

  const isPortieris = Boolean(policy.portierisImage);
  const kinds = [imagePolicies, clusterImagePolicies];
  const rules = [
    { apiGroups: [policyGroup], resources: kinds.map(({ plural }) => plural), verbs: ['list'] },
    // Keys and pull secrets can have any name, but it cannot list them.
    { apiGroups: [''], resources: ['secrets', 'serviceaccounts'], verbs: ['get'] },
  ];

  return [
    ...kinds.map((kind) => policyCrd(kind, isPortieris)),
    ...userAccess('image-policy', imagePolicyUser, rules),
    manifest(mutatingWebhooks, {
      metadata: { name: 'image-admission-config' },
      webhooks: [{ ...webhook(ca, isPortieris), ...exceptSystemImages(controlPlane) }],
    }),
  ];
}

/** Whether it has been narrowed by fields that are not ours, which no apply would take away. */
export function isNarrowed({ webhooks = [] }: Stored<MutatingWebhookConfiguration>): boolean {
  const [{ namespaceSelector, objectSelector, matchConditions = [] } = {}] = webhooks;
  return (
    webhooks.length !== 1 ||
    matchConditions.length !== 1 ||
    Object.keys({ ...namespaceSelector, ...objectSelector }).length > 0
  );
}

function webhook(ca: string, isPortieris: boolean): MutatingWebhook {
  const { host, port } = imagePolicyRoute.asked;
  const resources = {
    '': ['pods', 'replicationcontrollers', ...(isPortieris ? [] : ['pods/ephemeralcontainers'])],
    apps: ['deployments', 'replicasets', 'daemonsets', 'statefulsets'],
    batch: ['jobs', 'cronjobs'],
  };
  return {
    name: 'trust.hooks.securityenforcement.admission.cloud.ibm.com',
    clientConfig: {
      url: `https://${host}:${port}${verifierPaths.admit}`,
      caBundle: Buffer.from(ca).toString('base64'),
    },
    rules: Object.entries(resources).map(([group, plurals]) => ({
      operations: ['CREATE', 'UPDATE'],
      apiGroups: [group],
      apiVersions: ['v1'],
      resources: plurals,
    })),
    failurePolicy: 'Fail',
    // A later webhook may add a container.
    reinvocationPolicy: 'IfNeeded',
    sideEffects: 'None',
    timeoutSeconds: 20,
    admissionReviewVersions: ['v1'],
  };
}

/**
 * The webhook is not asked about a workload that has only system images. Portieris knows nothing of them, and they must
 * also start while the sidecar is still being rolled out.
 */
function exceptSystemImages(controlPlane: ControlPlane): Pick<MutatingWebhook, 'matchConditions'> {
  const { release, nodeRelease } = controlPlane;
  const images = [...new Set([release, nodeRelease].flatMap((each) => systemImages(controlPlane, each)))];
  const pod = 'has(object.spec.template) ? object.spec.template.spec : object.spec';
  const all = (field: string): string => `(has(pod.${field}) ? pod.${field} : [])`;
  const containers = ['containers', 'initContainers', 'ephemeralContainers'].map(all).join(' + ');
  const hasOthers = [
    `(${containers}).exists(each, !has(each.image) || !(each.image in ${JSON.stringify(images)}))`,
    `${all('volumes')}.exists(each, has(each.image))`,
  ].join(' || ');
  const expression = `has(object.spec.jobTemplate) || [${pod}].exists(pod, ${hasOthers})`;
  return { matchConditions: [{ name: 'has-other-than-system-images', expression }] };
}
