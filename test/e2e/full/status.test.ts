// Status tells the truth through an upgrade and through faults.
import { expect, test } from 'vitest';
import { eventually } from '../../support/eventually.ts';
import { Hosted, slowMs } from '../../support/hosted.ts';
import { scenario } from '../../support/scenario.ts';

const cluster = new Hosted('truthful');
const unreachable = new Hosted('unreachable');
const { sandbox } = cluster;

scenario([cluster, unreachable], async () => {
  await cluster.create(1, '--release-image=kubernetes:1.33.4');
  await cluster.kubectl(['create', 'configmap', 'kept', '--from-literal=key=value']);
});

const kept = () => cluster.kubectl(['get', 'configmap', 'kept', '-o=jsonpath={.data.key}']);
const poolReplicas = () =>
  sandbox.kubectl(['get', 'nodepool', '--namespace=clusters', 'truthful', '-o=jsonpath={.status.replicas}']);

test('a cluster published at an address that leads nowhere is not Available, and says why', async () => {
  await unreachable.begin(0, `--external-api-server-address=${sandbox.addresses.router}`);
  await unreachable.condition('KubeAPIServerAvailable', 'True');
  await unreachable.condition(
    'Available',
    'False',
    `Cannot use the API server at https://${sandbox.addresses.router}:`,
  );
  expect(await sandbox.hypershift(['status', '--name=unreachable'])).toContain('Cannot use the API server');
  await unreachable.destroy();
});

test('the operator does not dial a published address in a range that install denies', async () => {
  const { host } = (await cluster.object()).status.controlPlaneEndpoint;
  await sandbox.hypershift(['install', '--wait-until-available', `--deny-cidr=${host}/32`]);
  try {
    await cluster.condition('Available', 'False', 'denied');
  } finally {
    await sandbox.hypershift(['install', '--wait-until-available']);
  }
  await cluster.condition('Available', 'True');
});

test('a new release is Partial in the history until all of it runs, and the data stays', async () => {
  const history = async () =>
    (await cluster.object()).status.version.history.map(({ version, state }) => `${version} ${state}`);
  await sandbox.kubectl([
    'patch',
    'hc',
    '--namespace=clusters',
    'truthful',
    '--type=merge',
    '-p',
    '{"spec":{"release":{"image":"kubernetes:1.34.3"}}}',
  ]);
  await eventually(async () => expect(await history()).toEqual(['1.34.3 Partial', '1.33.4 Completed']));
  await eventually(
    async () => expect(await history()).toEqual(['1.34.3 Completed', '1.33.4 Completed']),
    slowMs,
  );

  const images = await cluster.controlPlaneKubectl('get', 'deployments', '-o=jsonpath={..image}');
  expect(images).not.toContain('1.33.4');
  expect(JSON.parse(await cluster.kubectl(['version', '-o=json'])).serverVersion.gitVersion).toContain(
    'v1.34.3',
  );
  expect(await kept()).toBe('value');
});

test('an etcd that is out of space makes the cluster unavailable, although its pods stay ready', async () => {
  const tls = {
    cert: await cluster.secret('etcd-client-tls', 'tls.crt'),
    key: await cluster.secret('etcd-client-tls', 'tls.key'),
    ca: await cluster.secret('etcd-client-tls', 'ca.crt'),
  };
  const alarm = (action) => {
    const options = JSON.stringify({
      host: 'etcd-client',
      port: 2379,
      method: 'POST',
      path: '/v3/maintenance/alarm',
      ...tls,
    });
    const input = `require('node:https').request(${options}, (reply) => reply.pipe(process.stdout)).end('{"action":"${action}","alarm":"NOSPACE","memberID":"1"}')`;
    return sandbox.kubectl(
      [
        'exec',
        '-i',
        `--namespace=${cluster.namespace}`,
        'deployment/kube-apiserver',
        '-c=konnectivity-server',
        '--',
        'node',
      ],
      { input },
    );
  };
  // Or the operator would find room, and disarm it at once.
  await cluster.patch({ spec: { pausedUntil: 'true' } });
  await cluster.controlPlaneKubectl(
    'wait',
    'hostedcontrolplane/truthful',
    '--for=condition=ReconciliationActive=False',
  );
  expect(await alarm('ACTIVATE')).toContain('NOSPACE');
  await cluster.condition('KubeAPIServerReachable', 'False', 'etcd may be full');
  await cluster.condition('Available', 'False');
  await cluster.condition('EtcdAvailable', 'True');
  await cluster.condition('EtcdWithinQuota', 'False', 'refuses writes');
  await cluster.patch({ spec: { pausedUntil: null } });
  await cluster.condition('Available', 'True');
});

test("a tenant's refusal of our objects is Degraded, and its words stay out of status", async () => {
  const apiVersion = 'admissionregistration.k8s.io/v1';
  const metadata = { name: 'refuse' };
  const resourceRules = [
    {
      apiGroups: [''],
      apiVersions: ['v1'],
      operations: ['CREATE'],
      resources: ['configmaps'],
      resourceNames: ['kube-dns'],
    },
  ];
  await cluster.start(
    {
      apiVersion,
      kind: 'ValidatingAdmissionPolicy',
      metadata,
      spec: {
        matchConstraints: { resourceRules },
        validations: [{ expression: 'false', message: 'words of the tenant' }],
      },
    },
    {
      apiVersion,
      kind: 'ValidatingAdmissionPolicyBinding',
      metadata,
      spec: { policyName: 'refuse', validationActions: ['Deny'] },
    },
  );
  await eventually(() =>
    expect(cluster.kubectl(['create', 'configmap', 'kube-dns', '--dry-run=server'])).rejects.toThrow(
      'words of the tenant',
    ),
  );
  await cluster.kubectl(['delete', 'configmap', '--namespace=kube-system', 'kube-dns']);
  await cluster.condition('Degraded', 'True', 'apply ConfigMap kube-system/kube-dns (HTTP 422)');
  await cluster.condition('Available', 'True');
  expect(JSON.stringify(await cluster.object())).not.toContain('words of the tenant');

  await cluster.kubectl(['delete', 'validatingadmissionpolicybinding', 'refuse']);
  await cluster.condition('Degraded', 'False');
});

test('a dead tunnel shows, and clears', async () => {
  const [machine] = await cluster.nodeNames();
  const port = (await cluster.object()).status.state.nodePorts.Konnectivity;
  const rules = `table ip cut { chain out { type filter hook output priority 0; tcp dport ${port} reject with tcp reset; }; }`;
  await sandbox.exec({ machine }, ['nft', rules]);
  await cluster.condition('DataPlaneConnectionAvailable', 'False', 'logs and exec fail');
  await sandbox.exec({ machine }, ['nft', 'delete table ip cut']);
  await cluster.condition('DataPlaneConnectionAvailable', 'True');
});

test('status.replicas drops when a node is cut off, and returns with it', async () => {
  const [machine] = await cluster.nodeNames();
  await sandbox.exec({ machine }, [
    'nft',
    'table ip cut { chain out { type filter hook output priority 0; oifname "eth0" drop; }; }',
  ]);
  await eventually(async () => expect(await poolReplicas()).toBe('0'), slowMs);
  await sandbox.exec({ machine }, ['nft', 'delete table ip cut']);
  await eventually(async () => expect(await poolReplicas()).toBe('1'), slowMs);
});

test('while etcd cannot run the cluster is not Available, and it comes back with its data', async () => {
  const [node] = (await sandbox.kubectl(['get', 'nodes', '-o=name'])).split('\n');
  await sandbox.kubectl(['cordon', node]);
  try {
    await cluster.controlPlaneKubectl('delete', 'pod', 'etcd-0');
    await cluster.condition('Available', 'False', 'etcd: pod etcd-0 cannot be scheduled');
    await cluster.condition('Degraded', 'True');
  } finally {
    await sandbox.kubectl(['uncordon', node]);
  }
  await cluster.condition('Available', 'True');
  expect(await kept()).toBe('value');
});

test('when its volume is lost, etcd refuses to start a blank cluster', async () => {
  await cluster.controlPlaneKubectl('delete', 'pvc/data-etcd-0', 'pod/etcd-0', '--wait=false');
  await cluster.condition('Available', 'False', 'PersistentVolumeClaim');
  await eventually(
    async () =>
      expect(await cluster.controlPlaneKubectl('logs', 'etcd-0')).toContain(
        'cannot fetch cluster info from peer urls',
      ),
    slowMs,
  );
  await cluster.condition('DataIntact', 'False', 'is not the one that held the data');
});
