// The Helm chart: the same objects as `install` applies, with an expression wherever a value of the chart decides.
import { customResourceDefinitions } from '../../src/api/crds.ts';
import { definitionReaders } from '../../src/install/definition-readers.ts';
import { operatorObjects } from '../../src/install/operator.ts';
import { priorityClassKind } from '../../src/install/priority-classes.ts';
import {
  type Deployment,
  deployments,
  isKind,
  type KubeObject,
  namespaces,
} from '../../src/kube/resources.ts';
import { toYaml, toYamlDocuments } from '../../src/kube/yaml.ts';
import { defaultRunbookURL } from '../../src/monitoring/alerts.ts';
import { monitoringObjects } from '../../src/monitoring/scraping.ts';
import { operatorRules } from '../../src/platforms/cluster-api/rules.ts';
import { defaultSettings } from './kustomize.ts';

const values = `# The operator's image, such as registry.example.com/hypershift:1. Required. "make image" builds it.
image: ''
imagePullPolicy: IfNotPresent
# The name of a Secret in the release's namespace with which to pull it.
imagePullSecret: ''
# One leads, and the others wait to take over.
replicas: 2
# Leave the user IDs of pods to the management cluster. OpenShift is detected.
assignedUserIDs: false
# Further flags of the operator, such as --shared-router or --deny-cidr=10.0.0.0/8.
extraArgs: []
nodeSelector: {}
tolerations: []
# Replaces the default requests.
resources: {}
# PodMonitors and alerts, where the Prometheus operator is installed.
podMonitors: true
# Where you publish this page. Until then, the links in alerts lead nowhere.
runbookURL: ${defaultRunbookURL}
`;

/** Written where a YAML scalar goes. `template` turns it into an action. */
const expression = (pipeline: string): string => `HELM(${Buffer.from(pipeline).toString('hex')})`;
const releaseNamespace = expression('.Release.Namespace');

function template(objects: object[]): string {
  return toYamlDocuments(objects)
    .replaceAll('{{', '{{ "{{" }}')
    .replaceAll(/HELM\((\w+)\)/g, (_, hex: string) => `{{ ${Buffer.from(hex, 'hex').toString()} | toJson }}`);
}

const fromJson = (value: unknown): string =>
  `(${JSON.stringify(JSON.stringify({ value }))} | fromJson).value`;
const ifPullSecret = (item: string): string =>
  `(ternary (list ${item}) list (ne .Values.imagePullSecret ""))`;

function withValues({ spec, ...deployment }: Deployment): object {
  const { containers: [container] = [], securityContext, ...pod } = spec?.template.spec ?? {};
  const ownArgs =
    container?.args?.filter((arg) => !arg.startsWith('--namespace=')).map((arg) => JSON.stringify(arg)) ?? [];
  const args = [
    `(list (print "--namespace=" .Release.Namespace) ${ownArgs.join(' ')})`,
    ifPullSecret('(print "--pull-secret=" .Values.imagePullSecret)'),
    '(ternary (list "--assigned-user-ids") list .Values.assignedUserIDs)',
    '.Values.extraArgs',
  ];
  const assignsUserIDs =
    'or .Values.assignedUserIDs (.Capabilities.APIVersions.Has "security.openshift.io/v1")';
  const podSpec = {
    ...pod,
    securityContext: {
      ...securityContext,
      runAsUser: expression(`ternary nil ${securityContext?.runAsUser} (${assignsUserIDs})`),
    },
    imagePullSecrets: expression(ifPullSecret('(dict "name" .Values.imagePullSecret)')),
    nodeSelector: expression('.Values.nodeSelector'),
    tolerations: expression('.Values.tolerations'),
    containers: [
      {
        ...container,
        image: expression(
          'required "set image to the operator image, which make image builds" .Values.image',
        ),
        imagePullPolicy: expression('.Values.imagePullPolicy'),
        args: expression(`concat ${args.join(' ')}`),
        resources: expression(`.Values.resources | default ${fromJson(container?.resources)}`),
      },
    ],
  };
  return {
    ...deployment,
    spec: {
      ...spec,
      replicas: expression('int .Values.replicas'),
      template: { ...spec?.template, spec: podSpec },
    },
  };
}

/** Running clusters need it, so it outlives the release. */
function kept(object: KubeObject): KubeObject {
  return { ...object, metadata: { ...object.metadata, annotations: { 'helm.sh/resource-policy': 'keep' } } };
}

/** By their paths in the chart. */
export function chartFiles(version: string): Record<string, string> {
  const objects = operatorObjects({ ...defaultSettings, namespace: releaseNamespace }, operatorRules())
    .filter((object) => !isKind(namespaces, object))
    .map((object) =>
      object.kind === priorityClassKind.kind || object.metadata.name === definitionReaders
        ? kept(object)
        : object,
    )
    .map((object) => (isKind(deployments, object) ? withValues(object) : object));
  // As templates, since Helm never upgrades what is in crds/.
  const definitions = customResourceDefinitions().map(kept);
  const monitors = template(monitoringObjects(releaseNamespace, 'RUNBOOKS')).replaceAll(
    /RUNBOOKS(#\w+)/g,
    '{{ print .Values.runbookURL "$1" | toJson }}',
  );
  return {
    'Chart.yaml': toYaml({
      apiVersion: 'v2',
      name: 'hypershift',
      description: 'Hosted Kubernetes control planes',
      type: 'application',
      version,
      appVersion: version,
    }),
    'values.yaml': values,
    'templates/crds.yaml': template(definitions),
    'templates/operator.yaml': template(objects),
    'templates/monitoring.yaml': `{{- if and .Values.podMonitors (.Capabilities.APIVersions.Has "monitoring.coreos.com/v1/PodMonitor") }}\n${monitors}{{- end }}\n`,
  };
}
