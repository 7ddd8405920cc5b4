import { X509Certificate } from 'node:crypto';
import { request } from 'node:https';
import { setTimeout as sleep } from 'node:timers/promises';
import { connect } from 'node:tls';
import { describe, expect, inject, onTestFinished, test } from 'vitest';
import { eventually } from '../support/eventually.ts';
import { Hosted, slowMs } from '../support/hosted.ts';
import { nodePod } from '../support/node-pod.ts';
import { webPod, webService } from '../support/sandbox-workloads.ts';
import { scenario } from '../support/scenario.ts';

// The second has the longest and oddest name allowed, the older release and another service range.
const plain = new Hosted('plain');
const odd = new Hosted(`1st.${'long'.repeat(14)}end`);
const both = [plain, odd];
const { sandbox } = plain;

scenario(both, async () => {
  await Promise.all([
    plain.create(2),
    odd.create(2, '--service-cidr=10.95.0.0/16', '--release-image=kubernetes:1.33.4'),
  ]);
  for (const cluster of both) {
    const [first, second] = await cluster.nodeNames();
    await cluster.start(
      webPod('left', { nodeName: first }),
      webPod('right', { nodeName: second }),
      webService('left'),
      webService('right'),
    );
  }
});

const callApi = `
  const { readFileSync } = require('node:fs');
  const read = (name) => readFileSync('/var/run/secrets/kubernetes.io/serviceaccount/' + name, 'utf8');
  const call = (host) => new Promise((resolve, reject) => {
    const headers = { authorization: 'Bearer ' + read('token'), 'content-type': 'application/json' };
    const options = { host, method: 'POST', path: '/apis/authentication.k8s.io/v1/selfsubjectreviews', ca: read('ca.crt'), headers };
    require('node:https')
      .request(options, async (reply) => resolve((await require('node:stream/consumers').json(reply)).status.userInfo.username))
      .on('error', reject)
      .end('{"apiVersion":"authentication.k8s.io/v1","kind":"SelfSubjectReview"}');
  });
  Promise.all([process.env.KUBERNETES_SERVICE_HOST, 'kubernetes.default.svc'].map(call)).then((users) => console.log(users.join()));`;

describe.each([
  { title: 'the default cluster', cluster: plain, version: 'v1.34.3', range: '172.31' },
  { title: 'the odd one', cluster: odd, version: 'v1.33.4', range: '10.95' },
])('in $title', ({ cluster, version, range }) => {
  test('pods on different nodes reach each other by Service name, and a pod reaches itself', async () => {
    expect(await cluster.fetchFrom('left', 'http://right/')).toBe('right');
    expect(await cluster.fetchFrom('right', 'http://left.default.svc.cluster.local/')).toBe('left');
    expect(await cluster.fetchFrom('left', 'http://left.default/')).toBe('left');
  });

  test('a pod calls the API with its service account, by address and by name', async () => {
    await sandbox.apply([await nodePod(cluster, 'caller', callApi, { restartPolicy: 'OnFailure' })], cluster);
    await cluster.kubectl([
      'wait',
      '--for=jsonpath={.status.phase}=Succeeded',
      '--timeout=150s',
      'pod/caller',
    ]);
    const account = 'system:serviceaccount:default:default';
    expect((await cluster.kubectl(['logs', 'caller'])).trim()).toBe(`${account},${account}`);
  });

  test("the DNS address and the API certificate's Service address come from the service range", async () => {
    expect(await cluster.kubectl(['exec', 'left', '--', 'cat', '/etc/resolv.conf'])).toContain(
      `nameserver ${range}.0.10`,
    );
    const { subjectAltName } = new X509Certificate(await cluster.secret('kas-server-crt', 'tls.crt'));
    expect(subjectAltName).toContain(`IP Address:${range}.0.1,`);
  });

  test('the API server and the kubelets are of the release, and status says so', async () => {
    const { serverVersion } = JSON.parse(await cluster.kubectl(['version', '-o=json']));
    const kubelets = await cluster.kubectl([
      'get',
      'nodes',
      '-o=jsonpath={.items[*].status.nodeInfo.kubeletVersion}',
    ]);
    for (const running of [serverVersion.gitVersion, ...kubelets.split(' ')])
      expect(running).toContain(version);
    const { status } = await cluster.object();
    expect(status.version.history).toMatchObject([{ state: 'Completed', version: version.slice(1) }]);
    expect(status.nodeCount).toBe(2);
    const untrue = status.conditions
      .filter((each) => each.status !== 'True')
      .map((each) => `${each.type}=${each.status}`);
    expect(untrue.toSorted()).toEqual(['Degraded=False', 'Progressing=False', 'Rotating=False']);
  });
});

describe('the Builtin network', () => {
  test("carries full-size packets between nodes, with an MTU 50 below the node's", async () => {
    const [machine] = await plain.nodeNames();
    const uplink = Number(await sandbox.exec({ machine }, ['cat', '/sys/class/net/eth0/mtu']));
    expect(Number(await plain.kubectl(['exec', 'left', '--', 'cat', '/sys/class/net/eth0/mtu']))).toBe(
      uplink - 50,
    );
    await plain.kubectl(['exec', 'right', '--', 'sh', '-c', 'head -c 3000000 /dev/zero > /tmp/www/large']);
    expect(
      await plain.kubectl([
        'exec',
        'left',
        '--',
        'sh',
        '-c',
        'timeout 30 wget -qO- http://right/large | wc -c',
      ]),
    ).toBe('3000000\n');
  });

  test('takes VXLAN from its own nodes, and from neither their pods nor another cluster', async () => {
    const [first, second] = await plain.nodeNames();
    const target = await plain.kubectl(['get', 'pod', 'right', '-o=jsonpath={.status.hostIP}']);
    const inside = (...command) => sandbox.exec({ machine: second }, command);
    // Runs after our own filter. The length tells these packets from real overlay traffic.
    await inside(
      'nft',
      'table ip watch { chain in { type filter hook input priority 10; udp dport 4789 udp length 9 counter; }; }',
    );
    onTestFinished(() => inside('nft', 'delete table ip watch'));
    const arrived = async () => Number(/packets (\d+)/.exec(await inside('nft', 'list table ip watch'))[1]);

    const send = `require('node:dgram').createSocket('udp4').send('x', 4789, '${target}', () => process.exit(0))`;
    const sendFrom = (cluster, node) => {
      const agent = [
        'get',
        'pods',
        '--namespace=kube-system',
        '--selector=k8s-app=konnectivity-agent',
        `--field-selector=spec.nodeName=${node}`,
        '-o=name',
      ];
      return cluster
        .kubectl(agent)
        .then((pod) =>
          cluster.kubectl(['exec', '--namespace=kube-system', pod.trim(), '--', 'node', '-e', send]),
        );
    };
    await sendFrom(odd, (await odd.nodeNames())[0]);
    await sandbox.apply(
      [await nodePod(plain, 'sender', send, { nodeName: first, restartPolicy: 'Never' })],
      plain,
    );
    await plain.kubectl(['wait', '--for=jsonpath={.status.phase}=Succeeded', '--timeout=60s', 'pod/sender']);
    expect(await arrived()).toBe(0);
    await sendFrom(plain, first);
    await eventually(async () => expect(await arrived()).toBe(1));
  });

  test("resolves an outside name, and reaches it from the node's address", async () => {
    const { router } = sandbox.addresses;
    const echo = `require('node:http').createServer((request, reply) => reply.end(request.socket.remoteAddress)).listen(8099, '${router}')`;
    onTestFinished(sandbox.serve('router', [process.execPath, '-e', echo]));
    sandbox.addOutsideName('outside.example.test', router);
    const nodeAddress = await plain.kubectl(['get', 'pod', 'left', '-o=jsonpath={.status.hostIP}']);
    expect(await plain.fetchFrom('left', 'http://outside.example.test:8099/')).toBe(nodeAddress);
  });
});

describe("one cluster's credentials", () => {
  const identity = async (cluster, secret) => ({
    cert: await cluster.secret(secret, 'tls.crt'),
    key: await cluster.secret(secret, 'tls.key'),
  });

  async function endpoint(service) {
    const { status } = await plain.object();
    // Whom the client trusts is not in question here: it is the server that must refuse.
    return {
      host: status.controlPlaneEndpoint.host,
      port: status.state.nodePorts[service],
      rejectUnauthorized: false,
    };
  }

  const statusOf = (options) =>
    new Promise((resolve, reject) => {
      request({ ...options, agent: false, timeout: 10_000 }, (reply) => resolve(reply.resume().statusCode))
        .on('error', reject)
        .end();
    });

  test("fail on the other's API server", async () => {
    const target = { ...(await endpoint('APIServer')), path: '/api' };
    const asAdmin = async (cluster) =>
      statusOf({ ...target, ...(await identity(cluster, 'system-admin-client')) });
    const withToken = async (token) =>
      statusOf({ ...target, headers: { authorization: `Bearer ${(await token).trim()}` } });
    expect([await asAdmin(plain), await asAdmin(odd)]).toEqual([200, 401]);
    expect(
      await Promise.all(both.map((each) => withToken(each.kubectl(['create', 'token', 'default'])))),
    ).toEqual([200, 401]);
    expect(
      await Promise.all(both.map((each) => withToken(each.secret('token-', 'bootstrap-token')))),
    ).toEqual([200, 401]);
  });

  test("fail on the other's etcd, as do its own that are not etcd's", async () => {
    const address = await plain.controlPlaneKubectl(
      'get',
      'service',
      'etcd-client',
      '-o=jsonpath={.spec.clusterIP}',
    );
    const attempt = async (credentials) => {
      const options = JSON.stringify({
        host: address,
        port: 2379,
        path: '/version',
        rejectUnauthorized: false,
        ...credentials,
      });
      const script = `require('node:https').get(${options}, (reply) => console.log(reply.resume().statusCode)).on('error', () => console.log('refused'))`;
      // From the one pod elsewhere that network policies let through.
      const input = sandbox.kubectl(
        ['exec', '-i', '--namespace=hypershift', 'deployment/operator', '--', 'node'],
        { input: script },
      );
      return (await input).trim();
    };
    expect(await attempt(await identity(plain, 'etcd-client-tls'))).toBe('200');
    expect(await attempt(await identity(odd, 'etcd-client-tls'))).toBe('refused');
    expect(await attempt(await identity(plain, 'system-admin-client'))).toBe('refused');
    expect(await attempt({})).toBe('refused');
  });

  test("fail on the other's tunnel", async () => {
    const target = await endpoint('Konnectivity');
    // The server speaks first, and only to an agent that it accepts.
    const accepts = (credentials) =>
      new Promise((resolve) => {
        const socket = connect({ ...target, ...credentials }).on('error', () => undefined);
        socket.once('close', () => resolve(false)).once('data', () => (resolve(true), socket.destroy()));
      });
    expect(await accepts(await identity(plain, 'konnectivity-agent'))).toBe(true);
    expect(await accepts(await identity(odd, 'konnectivity-agent'))).toBe(false);
    expect(await accepts(await identity(plain, 'system-admin-client'))).toBe(false);
  });

  test("fail on the other's Ignition server", async () => {
    const target = { ...(await endpoint('Ignition')), path: '/ignition' };
    const withTokenOf = async (cluster) =>
      statusOf({
        ...target,
        headers: { authorization: `Bearer ${btoa(await cluster.secret('token-', 'token'))}` },
      });
    expect([await withTokenOf(plain), await withTokenOf(odd), await statusOf(target)]).toEqual([
      200, 511, 401,
    ]);
  });
});

test.runIf(inject('isFullSuite'))(
  'settled clusters cause no writes for 30 seconds, Leases aside, even when the operator restarts (in the full suite)',
  async () => {
    // The API servers' own counters also show writes that change nothing.
    async function writes() {
      const pages = await Promise.all([
        sandbox.kubectl(['get', '--raw=/metrics']),
        ...both.map((each) => each.kubectl(['get', '--raw=/metrics'])),
      ]);
      const lines = pages
        .flatMap((page) => page.split('\n'))
        .filter((line) => /^apiserver_request_total.*verb="(POST|PUT|PATCH|APPLY|DELETE)/.test(line));
      // Besides Leases, kubelets report their status and ask for tokens and access reviews by themselves.
      return lines.filter(
        (line) =>
          !/resource="(leases|\w+reviews)"|subresource="token"|resource="nodes".*subresource="status"/.test(
            line,
          ),
      );
    }
    async function quietFor30Seconds(select, disturb = async () => undefined) {
      const before = (await writes()).filter(select);
      await disturb();
      await sleep(30_000);
      expect((await writes()).filter(select)).toEqual(before);
    }

    // What the earlier tests did may still be settling.
    await eventually(() => quietFor30Seconds(() => true), slowMs / 2);

    const operator = ['--namespace=hypershift', '--selector=app.kubernetes.io/name=hypershift-operator'];
    const notTheRestartItself = (line) =>
      !/resource="(pods|events|(replicasets|deployments|poddisruptionbudgets)".*subresource="status)"/.test(
        line,
      );
    await quietFor30Seconds(notTheRestartItself, async () => {
      await sandbox.kubectl(['delete', 'pods', ...operator]);
      await eventually(
        async () =>
          expect(await sandbox.kubectl(['logs', ...operator])).toContain('starting the controllers'),
        slowMs,
      );
    });
  },
);
