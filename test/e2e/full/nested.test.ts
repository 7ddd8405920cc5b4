// A cluster whose pod network and storage come from add-ons, and that then hosts clusters itself.
import { readFile, writeFile } from 'node:fs/promises';
import { afterAll, expect, test } from 'vitest';
import { daemonSets, manifest, persistentVolumes } from '../../../src/kube/resources.ts';
import { parseYamlDocuments, toYamlDocuments } from '../../../src/kube/yaml.ts';
import { Deployment } from '../../support/deployments.ts';
import { eventually } from '../../support/eventually.ts';
import { Hosted, slowMs } from '../../support/hosted.ts';
import { webPod } from '../../support/sandbox-workloads.ts';
import { scenario } from '../../support/scenario.ts';

const outer = new Hosted('outer');
const { sandbox } = outer;
const inOuter = { kubeconfig: outer.kubeconfig };

const cniConfig = {
  cniVersion: '1.0.0',
  name: 'addon',
  plugins: [
    {
      type: 'bridge',
      bridge: 'addon0',
      isDefaultGateway: true,
      hairpinMode: true,
      // The sandbox's nodes have no iptables for ipMasq, and the operator's pod needs none to reach its own node.
      ipam: { type: 'host-local', ranges: [[{ subnet: '10.133.77.0/24' }]] },
    },
  ],
};
const hostFolder = (name: string, path: string) => ({ name, hostPath: { path, type: 'DirectoryOrCreate' } });
const network = manifest(daemonSets, {
  metadata: { name: 'bridge-cni', namespace: 'kube-system' },
  spec: {
    selector: { matchLabels: { app: 'bridge-cni' } },
    template: {
      metadata: { labels: { app: 'bridge-cni' } },
      spec: {
        hostNetwork: true,
        tolerations: [{ operator: 'Exists' }],
        terminationGracePeriodSeconds: 0,
        volumes: [
          hostFolder('cni', '/etc/cni/net.d'),
          hostFolder('volume', '/var/lib/volume'),
          hostFolder('second', '/var/lib/second'),
        ],
        containers: [
          {
            name: 'install',
            image: 'busybox',
            command: [
              'sh',
              '-c',
              'echo "$CONFIG" > /cni/new && mv /cni/new /cni/10-addon.conflist && exec sleep 1d',
            ],
            env: [{ name: 'CONFIG', value: JSON.stringify(cniConfig) }],
            volumeMounts: [
              { name: 'cni', mountPath: '/cni' },
              { name: 'volume', mountPath: '/volume' },
              { name: 'second', mountPath: '/second' },
            ],
          },
        ],
      },
    },
  },
});
const anyNode = { matchExpressions: [{ key: 'kubernetes.io/hostname', operator: 'Exists' }] };
const volumes = ['volume', 'second'].map((name) =>
  manifest(persistentVolumes, {
    metadata: { name },
    spec: {
      accessModes: ['ReadWriteOnce'],
      capacity: { storage: '8Gi' },
      local: { path: `/var/lib/${name}` },
      nodeAffinity: { required: { nodeSelectorTerms: [anyNode] } },
    },
  }),
);

const addon = ['configmap', '--namespace=clusters', 'outer-addons'];
const field = (object: string, path: string) => outer.kubectl(['get', object, `-o=jsonpath={${path}}`]);

scenario([outer], async () => {
  await outer.begin(1, '--network-type=Other', '--base-domain=example.com');
  await outer.condition('Available', 'True');
  await outer.saveKubeconfig();
});
afterAll(() => sandbox.kubectl(['delete', ...addon, '--ignore-not-found']));

test('without manifests for its network, a node stays NotReady and status says why', async () => {
  await eventually(
    async () => expect(await outer.kubectl(['describe', 'nodes'])).toContain('NetworkPluginNotReady'),
    slowMs,
  );
  expect(await sandbox.hypershift(['status', '--name=outer'])).toMatch(
    /NetworkManifestsSupplied=False +cluster +networkType is Other/,
  );
});

test('the cluster describes itself in config.openshift.io', async () => {
  await outer.condition('ClusterConfigApplied', 'True');
  expect(await field('ingress.config.openshift.io/cluster', '.spec.domain')).toBe('apps.outer.example.com');
  const url = await field('infrastructure/cluster', '.status.apiServerURL');
  expect(await outer.kubectl([`--server=${url}`, 'get', '--raw=/readyz'])).toBe('ok');
});

test("an add-on's CNI config makes the node Ready, and a pod runs on that network", async () => {
  await sandbox.kubectl([
    'create',
    ...addon,
    `--from-literal=all.yaml=${toYamlDocuments([network, ...volumes])}`,
  ]);
  await outer.patch({ spec: { addons: [{ name: 'outer-addons' }] } });
  await outer.condition('NetworkManifestsSupplied', 'True');
  await outer.condition('AddonsApplied', 'True');
  await outer.start(webPod('web'));
  const address = await field('pod/web', '.status.podIP');
  expect(address).toMatch(/^10\.133\.77\./);
  expect(await outer.fetchFrom('web', `http://${address}:8080/`)).toBe('web');
});

test('it serves as the management cluster for another, which takes a write', async () => {
  await sandbox.hypershift(
    [
      'install',
      '--wait-until-available',
      '--timeout=2m',
      '--replicas=1',
      `--hypershift-image=${await sandbox.ownImage()}`,
    ],
    inOuter,
  );
  await sandbox.hypershift(['create', 'cluster', 'none', '--name=inner', '--wait', '--timeout=2m'], inOuter);
  const inInner = { kubeconfig: `${outer.kubeconfig}.inner` };
  await writeFile(
    inInner.kubeconfig,
    await sandbox.hypershift(['create', 'kubeconfig', '--name=inner'], inOuter),
  );

  await sandbox.kubectl(['create', 'configmap', 'depth', '--from-literal=levels=2'], inInner);
  expect(await sandbox.kubectl(['get', 'configmap/depth', '-o=jsonpath={.data.levels}'], inInner)).toBe('2');
  await expect(outer.kubectl(['get', 'configmap/depth'])).rejects.toThrow('NotFound');
  expect(await outer.kubectl(['logs', '--namespace=clusters-inner', 'etcd-0'])).toContain(
    'ready to serve client',
  );
});

test('a HypershiftDeployment here places a cluster there, brings its kubeconfig back, and takes it away', async () => {
  const [inClusters, inFar] = [['--namespace=clusters'], { kubeconfig: `${outer.kubeconfig}.far` }];
  const render = ['create', 'cluster', 'none', '--name=far', '--render', '--render-sensitive'];
  const rendered = parseYamlDocuments(await sandbox.hypershift(render, inOuter));
  const access = {
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { namespace: 'clusters', name: 'second' },
    stringData: { kubeconfig: await readFile(outer.kubeconfig, 'utf8') },
  };
  const supplies = [access, ...rendered.filter(({ kind }) => kind === 'Secret')];
  await sandbox.apply(supplies);

  const hd = await new Deployment(await outer.management(), 'far', slowMs).create({
    hostingCluster: 'second',
    hostingNamespace: 'placed',
    override: 'DELETE-HOSTING-NAMESPACE',
    hostedClusterSpec: rendered.find(({ kind }) => kind === 'HostedCluster').spec,
  });
  await hd.condition('Available', 'True');
  expect(await sandbox.kubectl(['get', 'hostedclusters', '-A', '-o=name'])).not.toContain('/far');
  const read = [
    'get',
    'secret/far-admin-kubeconfig',
    ...inClusters,
    '-o=go-template={{base64decode .data.kubeconfig}}',
  ];
  await writeFile(inFar.kubeconfig, await sandbox.kubectl(read));
  await sandbox.kubectl(['create', 'configmap', 'placed'], inFar);

  await hd.delete();
  await hd.gone();
  await expect(sandbox.kubectl(read)).rejects.toThrow('NotFound');
  await eventually(
    async () => expect(await outer.kubectl(['get', 'namespaces'])).not.toContain('placed'),
    slowMs,
  );
  await sandbox.kubectl([
    'delete',
    'secret',
    ...inClusters,
    '--ignore-not-found',
    ...supplies.map(({ metadata }) => metadata.name),
  ]);
});
