// What the real scheduler, admission and eviction API make of the pods that we render.
import { describe, expect, test } from 'vitest';
import { hostedClusters } from '../../src/api/hosted-cluster.ts';
import { group, labels } from '../../src/api/names.ts';
import { components } from '../../src/control-plane/components.ts';
import { renderComponent } from '../../src/control-plane/render.ts';
import { detectManagement } from '../../src/controllers/management.ts';
import { priorityClassKind } from '../../src/install/priority-classes.ts';
import { deployments, manifest, nodes, pods, resource, statefulSets } from '../../src/kube/resources.ts';
import { BareManagement } from '../support/bare-management.ts';
import { addNode, zoneLabel } from '../support/bare-nodes.ts';
import { sampleControlPlane } from '../support/control-plane.ts';
import { eventually } from '../support/eventually.ts';

const management = new BareManagement({ scheduler: true });
const highlyAvailable = { controllerAvailabilityPolicy: 'HighlyAvailable' };

const patch = (name, change) =>
  management.client.patch(hostedClusters, { namespace: 'clusters', name }, change);

async function apply(...objects) {
  for (const each of objects) {
    const plural = `${each.kind.toLowerCase()}s`.replace(/ys$/, 'ies');
    const scope = each.metadata.namespace ? 'Namespaced' : 'Cluster';
    await management.client.apply(resource(each.apiVersion, each.kind, plural, scope), each);
  }
}

const node = (name, pool, more = {}, options = {}) =>
  addNode(management.client, name, { pool, ...more }, options);

async function podsOf(namespace, component) {
  const all = await management.client.list(pods, {
    namespace,
    labelSelector: `${labels.component}=${component}`,
  });
  return all.filter(({ metadata }) => !metadata.deletionTimestamp);
}

const hostsOf = async (namespace, component) =>
  (await podsOf(namespace, component)).map(({ spec }) => spec.nodeName ?? 'none').toSorted();
const untilOn = (namespace, component, hosts) =>
  eventually(async () => expect(await hostsOf(namespace, component)).toEqual(hosts));

/** Applies components at once, since the operator would wait for an etcd that never starts here. */
async function run(namespace, spec, ...names) {
  const controlPlane = sampleControlPlane(spec, {}, { namespace });
  const objects = components
    .filter(({ name }) => names.includes(name))
    .map((each) => renderComponent(each, controlPlane, () => ({ data: {} })))
    .flatMap((each) => [...each.objects, each.workload]);
  await apply({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: namespace } }, ...objects);
}

const setPodStatus = ({ metadata }, status) =>
  management.client.patch(pods, metadata, { status }, { subresource: 'status' });

describe('scheduling', () => {
  test('a highly available cluster runs single replicas and rolls until it has three zones, and then stays spread', async () => {
    const namespace = 'clusters-zones';
    await node('zones-a', 'zones', { [zoneLabel]: 'a' });
    await node(
      'zones-b',
      'zones',
      { [zoneLabel]: 'b' },
      { taints: [{ key: 'other', effect: 'NoSchedule' }] },
    );
    await node('zones-elsewhere', 'elsewhere', { [zoneLabel]: 'c' });
    await management.createCluster('zones', { ...highlyAvailable, nodeSelector: { pool: 'zones' } });
    await management.condition('zones', 'SufficientZones', 'False', 'needs 3 zones, and can run in only a.');
    await management.condition('zones', 'Degraded', 'False');
    await untilOn(namespace, 'ignition-server', ['zones-a']);
    await patch('zones', { metadata: { annotations: { [`${group}/restart-date`]: 'today' } } });
    await eventually(async () => {
      const placed = (await podsOf(namespace, 'ignition-server')).filter(({ spec }) => spec.nodeName);
      expect(placed.map(({ metadata }) => metadata.annotations[`${group}/restart-date`])).toContain('today');
    });

    await patch('zones', { spec: { tolerations: [{ key: 'other', operator: 'Exists' }] } });
    await management.condition('zones', 'SufficientZones', 'False', 'only a and b.');
    await node('zones-c', 'zones', { [zoneLabel]: 'c' });
    await management.condition('zones', 'SufficientZones', 'True');
    const replicas = async () =>
      (await management.get(deployments, namespace, 'ignition-server')).spec.replicas;
    await eventually(async () => expect(await replicas()).toBe(2));

    await management.client.delete(nodes, { name: 'zones-c' });
    await management.condition('zones', 'Degraded', 'True', 'only a and b. A replica that has no zone waits');
    expect(await replicas()).toBe(2);
  });

  test('replicas never share a zone, and a drain can take only one of them', async () => {
    for (const name of ['a1', 'a2', 'b1']) await node(`spread-${name}`, 'spread', { [zoneLabel]: name[0] });
    await run(
      'spread',
      { ...highlyAvailable, nodeSelector: { pool: 'spread' } },
      'kube-apiserver',
      'kube-scheduler',
    );
    const inZone = (zone) => expect.stringMatching(`^spread-${zone}`);
    await untilOn('spread', 'kube-scheduler', [inZone('a'), inZone('b')]);
    await untilOn('spread', 'kube-apiserver', ['none', inZone('a'), inZone('b')]);
    await node('spread-c1', 'spread', { [zoneLabel]: 'c' });
    await untilOn('spread', 'kube-apiserver', [inZone('a'), inZone('b'), inZone('c')]);

    const servers = await podsOf('spread', 'kube-apiserver');
    for (const pod of servers)
      await setPodStatus(pod, { phase: 'Running', conditions: [{ type: 'Ready', status: 'True' }] });
    const evict = ({ metadata: { name } }) =>
      management.client.request({
        method: 'POST',
        path: `/api/v1/namespaces/spread/pods/${name}/eviction`,
        body: { apiVersion: 'policy/v1', kind: 'Eviction', metadata: { name } },
      });
    await eventually(() => evict(servers[0]));
    await expect(evict(servers[1])).rejects.toThrow('disruption budget');
  });

  test("pods prefer a node that is set aside for their cluster, and stay off another cluster's", async () => {
    const reserve = (name, key, value) =>
      node(
        name,
        'aside',
        { [`${group}/${key}`]: value },
        { taints: [{ key: `${group}/${key}`, value, effect: 'NoSchedule' }] },
      );
    await node('aside-plain', 'aside');
    await reserve('aside-shared', 'control-plane', 'true');
    await reserve('aside-own', 'cluster', 'owner');
    for (const namespace of ['owner', 'neighbour'])
      await run(namespace, { nodeSelector: { pool: 'aside' } }, 'kube-scheduler');
    await untilOn('owner', 'kube-scheduler', ['aside-own']);
    await untilOn('neighbour', 'kube-scheduler', ['aside-shared']);
  });

  test("a cluster's pods sit together, unless a component's affinity or node selector says otherwise", async () => {
    for (const name of ['1', '2', '3', '4']) await node(`together-${name}`, 'together', { rack: name });
    const inRack = {
      nodeSelectorTerms: [{ matchExpressions: [{ key: 'rack', operator: 'In', values: ['3'] }] }],
    };
    const spec = {
      nodeSelector: { pool: 'together' },
      controlPlane: {
        components: {
          'kube-apiserver': {
            affinity: { nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: inRack } },
          },
          'ignition-server': { nodeSelector: { rack: '1' } },
        },
      },
    };
    await run('together', spec, 'kube-apiserver');
    await untilOn('together', 'kube-apiserver', ['together-3']);
    await run('together', spec, 'kube-scheduler', 'kube-controller-manager');
    await untilOn('together', 'kube-scheduler', ['together-3']);
    await untilOn('together', 'kube-controller-manager', ['together-3']);
    await run('together', spec, 'ignition-server');
    await untilOn('together', 'ignition-server', ['together-1']);
  });

  test("on a node that a request has filled, the API server takes the scheduler's place", async () => {
    await node('small', 'small', {}, { memory: '1Gi' });
    const spec = {
      nodeSelector: { pool: 'small' },
      controlPlane: { defaults: { resources: { requests: { memory: '700Mi' } } } },
    };
    await run('crowded', spec, 'kube-scheduler');
    await untilOn('crowded', 'kube-scheduler', ['small']);
    await run('crowded', spec, 'kube-apiserver');
    await untilOn('crowded', 'kube-scheduler', ['none']);
    await eventually(async () =>
      expect((await podsOf('crowded', 'kube-apiserver'))[0].status.nominatedNodeName).toBe('small'),
    );
  });

  test('a priority class that does not exist changes nothing until it does', async () => {
    const namespace = 'clusters-ranked';
    await management.createCluster('ranked', { nodeSelector: { pool: 'none' } });
    const priority = async () => (await podsOf(namespace, 'etcd')).map(({ spec }) => spec.priority);
    await eventually(async () => expect(await priority()).toEqual([100_002_000]));

    await patch('ranked', { metadata: { annotations: { [`${group}/etcd-priority-class`]: 'gold' } } });
    await management.condition('ranked', 'ValidConfiguration', 'False', 'no PriorityClass gold');
    expect((await management.get(statefulSets, namespace, 'etcd')).metadata.generation).toBe(1);
    await management.client.create(
      priorityClassKind,
      manifest(priorityClassKind, { metadata: { name: 'gold' }, value: 7 }),
    );
    await eventually(async () => expect(await priority()).toEqual([7]));
  });
});

test('a container that was killed for its memory is named in status', async () => {
  await management.createCluster('tight', { nodeSelector: { pool: 'together' } });
  const pod = await eventually(async () => {
    const [first] = await podsOf('clusters-tight', 'ignition-server');
    expect(first.spec.nodeName).toBeDefined();
    return first;
  });
  const state = { terminated: { exitCode: 137, reason: 'OOMKilled' } };
  await setPodStatus(pod, {
    containerStatuses: [{ name: 'ignition-server', ready: false, restartCount: 0, state }],
  });
  await management.condition('tight', 'IgnitionEndpointAvailable', 'False', 'ran out of memory');
});

test('where the management cluster assigns user IDs, and refuses pods that choose one, the pods are admitted', async () => {
  const metadata = { name: 'assigned-ids' };
  const admission = { apiVersion: 'admissionregistration.k8s.io/v1', metadata };
  const ids = 'object.spec.securityContext';
  await apply(
    {
      ...admission,
      kind: 'ValidatingAdmissionPolicy',
      spec: {
        matchConstraints: {
          resourceRules: [
            { apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE'], resources: ['pods'] },
          ],
        },
        validations: [
          {
            expression: `!has(${ids}.runAsUser) && !has(${ids}.fsGroup)`,
            message: 'the ID is not yours to choose',
          },
        ],
      },
    },
    {
      ...admission,
      kind: 'ValidatingAdmissionPolicyBinding',
      spec: { policyName: metadata.name, validationActions: ['Deny'] },
    },
  );
  await eventually(() =>
    expect(
      management.server.kubectl([
        'run',
        'probe',
        '--image=x',
        '--dry-run=server',
        '--overrides={"spec":{"securityContext":{"runAsUser":1}}}',
      ]),
    ).rejects.toThrow('not yours'),
  );
  await management.createCluster('assigned');
  await management.condition('assigned', 'IgnitionEndpointAvailable', 'False', 'not yours to choose');

  await apply({
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: 'securitycontextconstraints.security.openshift.io' },
    spec: {
      group: 'security.openshift.io',
      scope: 'Cluster',
      names: { plural: 'securitycontextconstraints', kind: 'SecurityContextConstraints' },
      versions: [
        { name: 'v1', served: true, storage: true, schema: { openAPIV3Schema: { type: 'object' } } },
      ],
    },
  });
  const { signal } = new AbortController();
  await eventually(async () =>
    expect(await detectManagement(management.client, signal)).toEqual({ assignsUserIDs: true }),
  );
  await management.restartOperator();
  for (const component of ['etcd', 'ignition-server'])
    await eventually(async () => expect(await podsOf('clusters-assigned', component)).toHaveLength(1));
});
