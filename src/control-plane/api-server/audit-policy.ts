// OpenShift's audit profiles, as a Kubernetes audit policy. The first rule that matches a request decides.
import type { HostedControlPlaneSpec } from '../../api/hosted-control-plane.ts';

/** Requests that an idle cluster makes every few seconds, and that say nothing about who did what. */
const background = [
  { nonResourceURLs: ['/api*', '/openapi*', '/version', '/healthz*', '/livez*', '/readyz*'] },
  ...[
    { users: ['system:apiserver', 'system:kube-controller-manager', 'system:kube-scheduler'] },
    { userGroups: ['system:nodes'] },
  ].map((who) => ({
    ...who,
    verbs: ['get', 'update'],
    resources: [{ group: 'coordination.k8s.io', resources: ['leases'] }],
  })),
  {
    users: ['system:apiserver'],
    verbs: ['get', 'list'],
    resources: [
      { group: '', resources: ['namespaces', 'services', 'endpoints'] },
      { group: 'discovery.k8s.io', resources: ['endpointslices'] },
    ],
  },
].map((rule) => ({ level: 'None', ...rule }));

/** These carry credentials, so no profile logs their bodies. */
const sensitive = {
  level: 'Metadata',
  resources: [
    { group: '', resources: ['secrets', 'serviceaccounts/token'] },
    { group: 'authentication.k8s.io', resources: ['tokenreviews'] },
    { group: 'oauth.openshift.io' },
    { group: 'route.openshift.io', resources: ['routes', 'routes/status'] },
    { group: 'machineconfiguration.openshift.io' },
  ],
};

/** Every import reads these pull secrets. */
const importSecrets = {
  level: 'Metadata',
  resources: [{ group: 'image.openshift.io', resources: ['imagestreams/secrets'] }],
};

const profiles = {
  None: [{ level: 'None' }],
  Default: [{ level: 'Metadata' }],
  WriteRequestBodies: [
    sensitive,
    { level: 'RequestResponse', verbs: ['create', 'update', 'patch', 'delete', 'deletecollection'] },
    { level: 'Metadata' },
  ],
  AllRequestBodies: [sensitive, { level: 'RequestResponse' }],
};

export function auditPolicy({ configuration, openShiftAPI }: HostedControlPlaneSpec): object {
  const { profile = 'Default', customRules = [] } = configuration?.apiServer?.audit ?? {};
  const rulesOf = (name: keyof typeof profiles): object[] =>
    openShiftAPI && name === 'AllRequestBodies' ? [importSecrets, ...profiles[name]] : profiles[name];
  return {
    apiVersion: 'audit.k8s.io/v1',
    kind: 'Policy',
    omitStages: ['RequestReceived'],
    omitManagedFields: true,
    rules: [
      ...background,
      ...customRules.flatMap((custom) =>
        rulesOf(custom.profile).map((rule) => ({ ...rule, userGroups: [custom.group] })),
      ),
      ...rulesOf(profile),
    ],
  };
}
