// Each fault strikes, lasts as long as it needs to matter, and ends. What it broke is the product's to mend.
import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { isRecord } from '../../../src/kube/json.ts';
import { eventually } from '../eventually.ts';
import { type Hosted, slowMs } from '../hosted.ts';
import { runningContainers } from './containers.ts';

export interface Strike {
  cluster: Hosted;
  /** Follows the seed. */
  pick: <T>(choices: T[]) => T;
}

/** The published address is the first node's, and no cluster could survive its loss. */
const zones = ['node-2', 'node-3'];

const own = (cluster: Hosted, component?: string) =>
  runningContainers(cluster, cluster.namespace, component && `app=${component}`);
const operators = (cluster: Hosted) =>
  runningContainers(cluster, 'hypershift', 'app.kubernetes.io/name=hypershift-operator');

async function volumeOf(cluster: Hosted, pod: string): Promise<string> {
  const name = await cluster.controlPlaneKubectl('get', `pvc/data-${pod}`, '-o=jsonpath={.spec.volumeName}');
  return cluster.sandbox.kubectl(['get', `pv/${name}`, '-o=jsonpath={.spec.local.path}']);
}

/** The status of each etcd container there, whichever cluster's it is. */
async function membersOn({ sandbox }: Hosted, node: string) {
  const selection = ['-A', '-l=app=etcd', `--field-selector=spec.nodeName=${node}`];
  const { items } = JSON.parse(await sandbox.kubectl(['get', 'pods', ...selection, '-o=json']));
  return items.flatMap(({ status }) => status.containerStatuses ?? []);
}

function managementApiServer({ sandbox }: Hosted): number {
  const daemon = sandbox.pid('router');
  const family = (pid) => [
    pid,
    ...readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean).flatMap(family),
  ];
  return Number(
    family(daemon).find((pid) =>
      readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes('--etcd-servers=http://127.0.0.1'),
    ),
  );
}

// Not the keys and the volumes, whose loss only a backup mends.
const deletable = [
  'deployment/kube-apiserver',
  'deployment/kube-controller-manager',
  'statefulset/etcd',
  'service/kube-apiserver',
  'service/etcd-client',
  'service/etcd-discovery',
  'service/konnectivity-server',
  'secret/etcd-client-tls',
  'secret/admin-kubeconfig',
  'secret/pull-secret',
  'configmap/etcd-bootstrap',
  'networkpolicies',
  'poddisruptionbudgets',
  'hostedcontrolplanes',
];

const edits = [
  ['deployment/kube-apiserver', { spec: { replicas: 0 } }],
  ['statefulset/etcd', { spec: { replicas: 1 } }],
  ['deployment/kube-scheduler', { spec: { template: { spec: { nodeSelector: { nowhere: 'true' } } } } }],
  ['deployment/kube-controller-manager', { spec: { paused: true } }],
  ['service/etcd-client', { spec: { selector: { nothing: 'true' } } }],
  ['service/kube-apiserver', { spec: { selector: { nothing: 'true' } } }],
  ['secret/kube-scheduler-kubeconfig', { data: { kubeconfig: btoa('damaged') } }],
  ['secret/etcd-client-tls', { metadata: { labels: null } }],
] as const;

function shows(live, patch): boolean {
  if (!isRecord(patch)) return (live ?? null) === patch;
  return Object.entries(patch).every(([key, value]) => shows(live?.[key], value));
}

/** Each returns what it struck. */
export const faults = {
  async 'kill the operator'({ cluster }) {
    const all = await operators(cluster);
    expect(all).not.toEqual([]);
    await Promise.all(all.map((each) => each.signal('SIGKILL')));
    return `${all.length} replicas`;
  },

  async "kill the operator's leader"({ cluster }) {
    const leader = await cluster.sandbox.kubectl([
      'get',
      '-n=hypershift',
      'lease/hypershift-operator',
      '-o=jsonpath={.spec.holderIdentity}',
    ]);
    await eventually(
      async () => (await operators(cluster)).find(({ pod }) => pod === leader).signal('SIGKILL'),
      slowMs,
    );
    // Its container would take the lease back.
    await cluster.sandbox.kubectl(['delete', '-n=hypershift', `pod/${leader}`]);
    return leader;
  },

  'kill a component': ({ cluster, pick }) =>
    eventually(async () => {
      const container = pick(await own(cluster));
      await container.signal('SIGKILL');
      return container.pod;
    }),

  async 'freeze every API server'({ cluster }) {
    const all = await own(cluster, 'kube-apiserver');
    // A rollout may be ending one.
    await Promise.allSettled(all.map((each) => each.signal('SIGSTOP')));
    await cluster.condition('Available', 'False');
    await Promise.allSettled(all.map((each) => each.signal('SIGKILL')));
    return `${all.length} containers`;
  },

  async 'kill a management node'({ cluster, pick }) {
    const node = pick(zones);
    const before = (await membersOn(cluster, node)).map(({ containerID }) => containerID);
    expect(before).not.toEqual([]);
    process.kill(cluster.sandbox.pid({ node }), 'SIGKILL');
    // No condition need tell of it: the node starts again at once, and the operator's leader may have gone with it.
    await eventually(async () => {
      const back = (await membersOn(cluster, node)).filter(
        ({ containerID, ready }) => ready && !before.includes(containerID),
      );
      expect(back.length).toBeGreaterThanOrEqual(before.length);
    }, 3 * slowMs);
    return node;
  },

  async 'kill a worker'({ cluster, pick }) {
    const { name, namespace } = pick(
      (await cluster.machines()).filter(({ status }) => status?.stage === 'Ready'),
    ).metadata;
    process.kill(cluster.sandbox.pid({ machine: name, namespace }), 'SIGKILL');
    return name;
  },

  async 'restart the management API server'({ cluster }) {
    process.kill(managementApiServer(cluster), 'SIGKILL');
    await eventually(() => cluster.sandbox.kubectl(['get', '--raw=/readyz']), slowMs);
    return 'kube-apiserver';
  },

  async 'partition a zone'({ cluster, pick }) {
    const node = pick(zones);
    const nft = (script) => cluster.sandbox.exec({ node }, ['nft', script]);
    const drop = (hook, match) =>
      `chain ${hook} { type filter hook ${hook} priority -400; ${match} eth0 drop; };`;
    await nft(`table inet partition { ${drop('prerouting', 'iifname')} ${drop('postrouting', 'oifname')} }`);
    try {
      await eventually(
        async () => expect(await cluster.sandbox.kubectl(['get', 'node', node])).toContain('NotReady'),
        slowMs,
      );
    } finally {
      await nft('delete table inet partition');
    }
    return node;
  },

  async 'lose an etcd volume'({ cluster, pick }) {
    const member = pick(await own(cluster, 'etcd'));
    const folder = await volumeOf(cluster, member.pod);
    await member.signal('SIGSTOP');
    await cluster.sandbox.exec(member, ['rm', '-r', `${folder}/data`]);
    await member.signal('SIGKILL');
    await cluster.condition('EtcdMembersHealthy', 'False');
    return member.pod;
  },

  async 'fill a volume'({ cluster, pick }) {
    const member = pick(await own(cluster, 'etcd'));
    const folder = await volumeOf(cluster, member.pod);
    const sh = (script) => cluster.sandbox.exec(member, ['sh', '-ec', script, folder]);
    // A volume of the sandbox has no size, so the data first moves to a file system that has one. A new pod mounts that.
    await member.signal('SIGSTOP');
    await sh(`
      # On the same folder, the mount would spread to the old pod's, and end with it.
      mv "$0" "$0.old"; mkdir "$0"; mount -t tmpfs -o size=320m full "$0"
      cp -a "$0.old/." "$0"; rm -rf "$0.old" "$0"/data/member/wal/*.tmp
      cat /dev/zero > "$0/filler" || true`);
    await cluster.controlPlaneKubectl('delete', `pod/${member.pod}`, '--grace-period=1');
    await eventually(
      async () => expect(await cluster.controlPlaneKubectl('logs', member.pod)).toContain('no space left'),
      slowMs,
    );
    await cluster.condition('EtcdMembersHealthy', 'False', member.pod);
    await sh('rm -f "$0/filler"');
    return member.pod;
  },

  async 'delete a managed object'({ cluster, pick }) {
    const what = pick(deletable);
    await cluster.controlPlaneKubectl(
      'delete',
      what,
      '--wait=false',
      ...(what.includes('/') ? [] : ['--all']),
    );
    return what;
  },

  async 'edit a managed object'({ cluster, pick }) {
    const [what, patch] = pick([...edits]);
    const read = async (...verb) => JSON.parse(await cluster.controlPlaneKubectl(...verb, '-o=json'));
    expect(shows(await read('patch', what, '--type=merge', `--patch=${JSON.stringify(patch)}`), patch)).toBe(
      true,
    );
    await eventually(async () => expect(shows(await read('get', what), patch), what).toBe(false), 3 * slowMs);
    return `${what} ${JSON.stringify(patch)}`;
  },
} satisfies Record<string, (strike: Strike) => Promise<string>>;

export type Fault = keyof typeof faults;
