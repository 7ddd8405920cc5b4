// Images signed by the real skopeo and cosign, in a real registry with TLS and a password, before a real API server.
import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { cp, readFile } from 'node:fs/promises';
import { createServer, type Server } from 'node:https';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { trimObject } from '../../../src/controllers/guest/trimming.ts';
import { Client } from '../../../src/kube/client.ts';
import {
  crds,
  deployments,
  namespaces,
  pods,
  resource,
  secrets,
  serviceAccounts,
} from '../../../src/kube/resources.ts';
import { encodeData } from '../../../src/kube/secret-data.ts';
import { clusterImagePolicies, imagePolicies } from '../../../src/guest/image-policy-kinds.ts';
import { freePort } from '../../support/daemon.ts';
import { eventually } from '../../support/eventually.ts';
import { startImageAdmission, type ImageAdmission } from '../../support/image-admission.ts';
import { startSigners, type Signers } from '../../support/image-signers.ts';
import { pullSecretFor, startPrivateRegistry } from '../../support/private-registry.ts';
import { sandboxTools } from '../../support/registry.ts';

const replicaSets = resource('apps/v1', 'ReplicaSet', 'replicasets');
const cronJobs = resource('batch/v1', 'CronJob', 'cronjobs');

let registry: Awaited<ReturnType<typeof startPrivateRegistry>>;
let signers: Signers;
let store: Server;
let storeURL: string;
let cluster: ImageAdmission;
let client: Client;
let keys: Record<string, string>;
let count = 0;

const at = (name: string): string => `${registry.host}/${name}`;
const simple = (keySecret: string, more = {}) => ({
  requirements: [{ type: 'signedBy', keySecret, ...more }],
  storeURL,
  storeSecret: 'store',
});
const storeLogin = { username: 'reader', password: 'let me in\n' };

beforeAll(async () => {
  registry = await startPrivateRegistry((await sandboxTools()).tools);
  signers = await startSigners(registry);
  const [cert, key] = await Promise.all(
    ['tls.crt', 'tls.key'].map((name) => readFile(join(dirname(registry.caFile), name))),
  );
  store = createServer({ cert, key }, ({ url, headers }, reply) => {
    if (headers.authorization !== `Basic ${btoa('reader:let me in')}`) return reply.writeHead(401).end();
    return void readFile(join(signers.lookaside, url)).then(
      (bytes) => reply.end(bytes),
      () => reply.writeHead(404).end(),
    );
  });
  const port = await freePort();
  await once(store.listen(port, '127.0.0.1'), 'listening');
  storeURL = `https://127.0.0.1:${port}`;

  keys = {
    release: await signers.openPgpKey('release', 'rsa2048'),
    hotfix: await signers.openPgpKey('hotfix', 'ed25519'),
    stranger: await signers.openPgpKey('stranger', 'nistp256'),
    ci: await signers.cosignKey('ci'),
    outsider: await signers.cosignKey('outsider'),
  };
  const cosign = { keySecret: 'ci' };
  cluster = await startImageAdmission({
    spec: {
      imagePolicy: {
        repositories: [
          { name: at('simple/*'), policy: { simple: simple('release') } },
          { name: at('cosign/*'), policy: { cosign } },
          { name: at('private/*'), policy: { cosign } },
          { name: at('floating/*'), policy: { cosign, mutateImage: false } },
          { name: at('open/*') },
          { name: 'docker.io/library/*', policy: { cosign } },
          { name: '127.0.0.2:*/*', policy: { cosign } },
        ],
      },
      imageContentSources: [{ source: 'docker.io/library', mirrors: [at('cosign')] }],
    },
    secrets: { release: { key: `${keys.release}\n${keys.hotfix}` }, ci: { key: keys.ci }, store: storeLogin },
    // It does not reach `private`.
    pullSecret: JSON.stringify({
      auths: Object.assign(
        {},
        ...['simple', 'cosign', 'floating', 'open'].map((path) => JSON.parse(pullSecretFor(at(path))).auths),
      ),
    }),
    additionalCAs: registry.ca,
  });
  client = new Client(cluster.api.connection);
  await cluster.startSidecar();
});

afterAll(async () => {
  client?.close();
  store?.close().closeAllConnections();
  await Promise.all([cluster?.stop(), signers?.stop(), registry?.stop()]);
});

function create(kind, namespace: string | undefined, body: object, metadata = {}) {
  const { apiVersion } = kind;
  return client.create(kind, {
    apiVersion,
    kind: kind.kind,
    metadata: { name: `object-${++count}`, namespace, ...metadata },
    ...body,
  });
}

const podSpec = (image: string, more = {}) => ({ containers: [{ name: 'main', image }], ...more });
const createPod = (image: string, { namespace = 'default', spec = {}, metadata = {} } = {}) =>
  create(pods, namespace, { spec: podSpec(image, spec) }, metadata);
const runsAs = async (...args: Parameters<typeof createPod>): Promise<string> =>
  (await createPod(...args)).spec.containers[0].image;

function debug({ metadata }, image: string) {
  const patch = { spec: { ephemeralContainers: [{ name: 'debug', image }] } };
  return client.patch(pods, metadata, patch, { subresource: 'ephemeralcontainers' });
}

/** A new namespace with the public keys in it, and an ImagePolicy if there are rules. */
async function namespaceWith(repositories?: object[]): Promise<string> {
  const namespace = (await create(namespaces, undefined, {})).metadata.name;
  for (const [name, key] of Object.entries(keys))
    await create(secrets, namespace, { data: encodeData({ key }) }, { name });
  await create(secrets, namespace, { data: encodeData(storeLogin) }, { name: 'store' });
  if (repositories) await create(imagePolicies, namespace, { spec: { repositories } });
  await eventually(async () =>
    expect(await client.get(serviceAccounts, { namespace, name: 'default' })).toBeDefined(),
  );
  return namespace;
}

describe('without the mutating webhook', () => {
  test('the rules of the HostedCluster hold, and a tag is denied because nothing pins it', async () => {
    const image = at('cosign/bare:1');
    const digest = await signers.pushWithCosign(image, 'ci');
    const unsigned = `${at('cosign/bare:2')}@${await signers.push(at('cosign/bare:2'))}`;

    await expect(createPod(image)).rejects.toThrow(`no webhook pinned this one. Write ${image}@${digest}`);
    const pod = await createPod(`${image}@${digest}`);
    await expect(createPod(unsigned)).rejects.toThrow('has no cosign signature');
    await expect(createPod('example.com/app')).rejects.toThrow(
      "matches no repository in the HostedCluster's imagePolicy",
    );

    const annotations = { 'alpha.image-policy.k8s.io/break-glass': 'true' };
    const initContainers = [{ name: 'init', image: unsigned }];
    const mirror = {
      metadata: { annotations: { 'kubernetes.io/config.mirror': 'x' } },
      spec: { nodeName: 'node' },
    };
    for (const attempt of [
      () => createPod(unsigned, { metadata: { annotations } }),
      () => createPod(unsigned, mirror),
      () => createPod(unsigned, { namespace: 'kube-system' }),
      () => createPod(`${image}@${digest}`, { spec: { initContainers } }),
      () =>
        client.patch(pods, pod.metadata, {
          spec: { containers: [{ ...pod.spec.containers[0], image: unsigned }] },
        }),
      () => debug(pod, unsigned),
    ])
      await expect(attempt()).rejects.toThrow('has no cosign signature');
  });
});

describe('with the mutating webhook', () => {
  let good: string;
  let pinned: string;

  beforeAll(async () => {
    await cluster.applyGuestObjects();
    good = at('cosign/app:1');
    pinned = `${good}@${await signers.pushWithCosign(good, 'ci')}`;
    await signers.push(at('cosign/app:unsigned'));
    await eventually(() => createPod(good));
  });

  test('what skopeo signed with any key of the Secret is admitted and pinned', async () => {
    for (const signer of ['release', 'hotfix']) {
      const image = at(`simple/app:${signer}`);
      const digest = await signers.pushWithSkopeo(image, signer);
      expect(await runsAs(image)).toBe(`${image}@${digest}`);
      expect(await runsAs(at(`simple/app@${digest}`))).toBe(at(`simple/app@${digest}`));
    }
  });

  test('simple signing denies unsigned, wrongly signed and re-tagged images, each with its reason', async () => {
    const signed = await signers.pushWithSkopeo(at('simple/web:1'), 'release');
    const unsigned = await signers.push(at('simple/web:unsigned'));
    await signers.pushWithSkopeo(at('simple/web:stranger'), 'stranger');
    await signers.retag(at('simple/web:1'), '2');

    await expect(createPod(at('simple/web:unsigned'))).rejects.toThrow(
      `image "${at('simple/web:unsigned')}" is denied: ${unsigned} has no simple signature (rule "${at('simple/*')}" in the HostedCluster's imagePolicy)`,
    );
    await expect(createPod(at('simple/web:stranger'))).rejects.toThrow(
      "none of its simple signatures is by a key in the HostedCluster's Secret release",
    );
    await expect(createPod(at('simple/web:2'))).rejects.toThrow(`it was signed as "${at('simple/web:1')}"`);

    await createPod(at('simple/web:1'));
    await signers.retag(at('simple/web:unsigned'), '1');
    await expect(createPod(at('simple/web:1'))).rejects.toThrow('has no simple signature');
    const [from, to] = [signed, unsigned].map((digest) =>
      join(signers.lookaside, `simple/web@${digest.replace(':', '=')}`),
    );
    await cp(from, to, { recursive: true });
    await expect(createPod(at('simple/web:1'))).rejects.toThrow(
      `its signature is for ${signed}, and the image is ${unsigned}`,
    );
  });

  test.for([
    { format: 'bundle', flags: [] },
    { format: 'tag', flags: ['--new-bundle-format=false'] },
  ])(
    'cosign in the $format format admits and pins, and denies the unsigned, wrongly signed and re-tagged',
    async ({ format, flags }) => {
      const image = (tag: string): string => at(`cosign/${format}:${tag}`);
      const signed = await signers.pushWithCosign(image('1'), 'ci', ...flags);
      await signers.pushWithCosign(image('outsider'), 'outsider', ...flags);
      expect(await runsAs(image('1'))).toBe(`${image('1')}@${signed}`);
      await expect(createPod(image('outsider'))).rejects.toThrow(
        "none of its cosign signatures is by a key in the HostedCluster's Secret ci",
      );

      const other = await signers.push(image('1'), 'something else');
      await expect(createPod(image('1'))).rejects.toThrow(`${other} has no cosign signature`);
      const [from, to] = [signed, other].map(
        (digest) => digest.replace(':', '-') + (format === 'tag' ? '.sig' : ''),
      );
      await signers.retag(image(from), to);
      await expect(createPod(image('1'))).rejects.toThrow(
        `its cosign signature is for ${signed}, and the image is ${other}`,
      );
    },
  );

  test('an attestation by the right key is not a signature', async () => {
    await signers.pushWithAttestation(at('cosign/attested:1'), 'ci');
    await expect(createPod(at('cosign/attested:1'))).rejects.toThrow('has no cosign signature');
  });

  test.for([
    { type: 'rsa', modulusLength: 2048 },
    { type: 'ec', namedCurve: 'P-384' },
  ])('cosign keys of another kind work: $type', async ({ type, ...options }) => {
    const { privateKey } = generateKeyPairSync(type, options);
    keys[type] = await signers.cosignKey(type, privateKey.export({ type: 'pkcs8', format: 'pem' }));
    const namespace = await namespaceWith([{ name: '*', policy: { cosign: { keySecret: type } } }]);
    const image = at(`open/${type}:1`);
    const digest = await signers.pushWithCosign(image, type);
    expect(await runsAs(image, { namespace })).toBe(`${image}@${digest}`);
  });

  test('init containers, ephemeral containers and image volumes are checked and pinned', async () => {
    const init = (image: string) => ({ spec: { initContainers: [{ name: 'init', image }] } });
    const volume = (reference: string) => ({ spec: { volumes: [{ name: 'data', image: { reference } }] } });
    const bad = at('cosign/app:unsigned');
    const pod = await createPod(good, init(good));
    expect(pod.spec.initContainers[0].image).toBe(pinned);
    expect((await createPod(good, volume(good))).spec.volumes[0].image.reference).toBe(pinned);

    await expect(createPod(good, init(bad))).rejects.toThrow('has no cosign signature');
    await expect(createPod(good, volume(bad))).rejects.toThrow('has no cosign signature');
    await expect(debug(pod, bad)).rejects.toThrow('has no cosign signature');
    expect((await debug(pod, good)).spec.ephemeralContainers[0].image).toBe(pinned);
  });

  test('a system image does not carry others past the webhook', async () => {
    const { ownImage } = cluster.controlPlane;
    const volumes = [{ name: 'data', image: { reference: at('cosign/app:unsigned') } }];
    await expect(createPod(ownImage, { spec: { volumes } })).rejects.toThrow('has no cosign signature');
    expect((await debug(await createPod(ownImage), good)).spec.ephemeralContainers[0].image).toBe(pinned);
  });

  test('a short name is judged by its full one, at its mirror', async () => {
    const digest = await signers.pushWithCosign(at('cosign/busybox:latest'), 'ci');
    expect(await runsAs('busybox')).toBe(`busybox:latest@${digest}`);
  });

  test('a rule can leave a verified tag as it is, or admit without a check', async () => {
    await signers.pushWithCosign(at('floating/app:1'), 'ci');
    for (const image of [at('floating/app:1'), at('open/absent:1')]) expect(await runsAs(image)).toBe(image);
  });

  test('a registry in a refused range is not dialled', async () => {
    await expect(createPod(good.replace('127.0.0.1', '127.0.0.2'))).rejects.toThrow(
      '127.0.0.2 is in the loopback range',
    );
  });

  test("a private image is read with the pull secret of the pod's service account", async () => {
    const namespace = await namespaceWith();
    const image = at('private/app:1');
    const digest = await signers.pushWithCosign(image, 'ci');
    await expect(createPod(image, { namespace })).rejects.toThrow('asks for credentials for private/app');

    const data = encodeData({ '.dockerconfigjson': pullSecretFor(registry.host) });
    await create(secrets, namespace, { type: 'kubernetes.io/dockerconfigjson', data }, { name: 'pull' });
    await client.patch(
      serviceAccounts,
      { namespace, name: 'default' },
      { imagePullSecrets: [{ name: 'pull' }] },
    );
    const pod = await createPod(image, { namespace });
    expect(pod.spec.containers[0].image).toBe(`${image}@${digest}`);

    // A restarted sidecar remembers nothing, and the plug-in is told of no pull secret.
    await cluster.stopSidecar();
    await expect(createPod(at('open/app:1'))).rejects.toThrow('connection refused');
    await cluster.startSidecar();
    await client.patch(pods, pod.metadata, { metadata: { labels: { still: 'works' } } });
  });

  test('workloads are pinned when they are written, and a Deployment makes one ReplicaSet', async () => {
    const namespace = await namespaceWith();
    const template = (image: string) => ({ metadata: { labels: { app: 'web' } }, spec: podSpec(image) });
    const deploy = (image: string) =>
      create(deployments, namespace, {
        spec: { selector: { matchLabels: { app: 'web' } }, template: template(image) },
      });
    await expect(deploy(at('cosign/app:unsigned'))).rejects.toThrow('has no cosign signature');
    expect((await deploy(good)).spec.template.spec.containers[0].image).toBe(pinned);
    await eventually(async () => expect(await client.list(pods, { namespace })).toHaveLength(1));
    expect(await client.list(replicaSets, { namespace })).toHaveLength(1);

    const jobTemplate = { spec: { template: { spec: podSpec(good, { restartPolicy: 'Never' }) } } };
    const cronJob = await create(cronJobs, namespace, { spec: { schedule: '@yearly', jobTemplate } });
    expect(cronJob.spec.jobTemplate.spec.template.spec.containers[0].image).toBe(pinned);
  });

  test('a Deployment from before a policy keeps its tag, makes no endless ReplicaSets, and gets pinned pods', async () => {
    const namespace = await namespaceWith();
    const image = at('open/older:1');
    const digest = await signers.pushWithCosign(image, 'ci');
    const template = { metadata: { labels: { app: 'old' } }, spec: podSpec(image) };
    const { metadata } = await create(deployments, namespace, {
      spec: { selector: { matchLabels: { app: 'old' } }, template },
    });
    await create(imagePolicies, namespace, {
      spec: { repositories: [{ name: '*', policy: { cosign: { keySecret: 'ci' } } }] },
    });

    await client.patch(deployments, metadata, {
      spec: { template: { metadata: { labels: { round: 'two' } } } },
    });
    await eventually(async () => {
      const [pod] = await client.list(pods, { namespace, labelSelector: 'round' });
      expect(pod.spec.containers[0].image).toBe(`${image}@${digest}`);
    });
    expect(await client.list(replicaSets, { namespace, labelSelector: 'round' })).toHaveLength(1);
  });

  test("policies in the hosted cluster add to the HostedCluster's rules, and cannot loosen them", async () => {
    const reject = { simple: { requirements: [{ type: 'reject' }] } };
    const loose = await namespaceWith([{ name: '*', policy: { mutateImage: false } }]);
    const narrow = await namespaceWith([{ name: at('open/other') }]);
    const { metadata } = await create(clusterImagePolicies, undefined, {
      spec: { repositories: [{ name: '*', policy: reject }] },
    });
    await expect(createPod(good)).rejects.toThrow(
      'the rule rejects it (rule "*" in the ClusterImagePolicies)',
    );
    expect(await runsAs(good, { namespace: loose })).toBe(pinned);
    await expect(createPod(at('cosign/app:unsigned'), { namespace: loose })).rejects.toThrow(
      'has no cosign signature',
    );
    await expect(createPod(good, { namespace: narrow })).rejects.toThrow(
      `matches no repository in the ImagePolicies of namespace ${narrow}`,
    );

    const { ownImage, release } = cluster.controlPlane;
    for (const image of [ownImage, release.images.coredns, release.images['kube-proxy']])
      expect(await runsAs(image, { namespace: 'kube-system' })).toBe(image);
    await client.delete(clusterImagePolicies, metadata);
    expect(await runsAs(good)).toBe(pinned);
  });

  test('an ImagePolicy can ask for another identity, and for several signers', async () => {
    const digest = await signers.pushWithSkopeo(at('open/tool:1'), 'release');
    await signers.retag(at('open/tool:1'), 'stable');
    const byRepository = simple('release', { signedIdentity: { type: 'matchRepository' } });
    const namespace = await namespaceWith([{ name: at('open/tool'), policy: { simple: byRepository } }]);
    expect(await runsAs(at('open/tool:stable'), { namespace })).toBe(at(`open/tool:stable@${digest}`));

    const requirements = ['release', 'hotfix'].map((keySecret) => ({
      type: 'signedBy',
      keySecret,
      keySecretNamespace: namespace,
    }));
    const both = await namespaceWith([{ name: '*', policy: { simple: { ...byRepository, requirements } } }]);
    await expect(createPod(at('open/tool:1'), { namespace: both })).rejects.toThrow(
      `by a key in Secret ${namespace}/hotfix`,
    );
    await signers.countersign(at('open/tool:1'), 'hotfix');
    expect(await runsAs(at('open/tool:1'), { namespace: both })).toBe(at(`open/tool:1@${digest}`));
  });

  test.for([
    [
      { trust: { enabled: true } },
      'requires Docker Content Trust (policy.trust), which the built-in verifier cannot check',
    ],
    [
      { vulnerability: { ICCRVA: { enabled: true } } },
      '(policy.vulnerability.ICCRVA), which the built-in verifier cannot check',
    ],
    [{ cosing: { keySecret: 'ci' } }, 'policy has the unknown field "cosing"'],
    [{ simple: { requirments: [] } }, 'policy.simple has the unknown field "requirments"'],
    [{ cosign: { keySecret: 'absent' } }, '/absent does not exist'],
    [{ cosign: { keySecret: 'release' } }, '/release holds no public key'],
  ])('a requirement that cannot be checked denies and says so: %j', async ([policy, reason]) => {
    const namespace = await namespaceWith([{ name: '*', policy }]);
    await expect(createPod(good, { namespace })).rejects.toThrow(reason);
  });

  test('a pod whose image no longer passes can still lose its finalizer once it is deleted', async () => {
    const image = at('floating/job:1');
    await signers.pushWithCosign(image, 'ci');
    const { metadata } = await createPod(image, { metadata: { finalizers: ['example.com/hold'] } });
    await signers.push(image, 'something else');
    const release = () => client.patch(pods, metadata, { metadata: { finalizers: null } });
    await expect(release()).rejects.toThrow('has no cosign signature');

    await client.delete(pods, metadata);
    await release();
    expect(await client.get(pods, metadata)).toBeUndefined();
  });

  test('everything but system images is denied while the policies cannot be read', async () => {
    await cluster.api.kubectl(['delete', 'clusterrolebinding', 'hypershift:image-policy']);
    await eventually(() => expect(createPod(good)).rejects.toThrow('the image policies cannot be read'));
    await createPod(cluster.controlPlane.ownImage);
    await cluster.applyGuestObjects();
    await eventually(() => createPod(good));
  });

  test('the CRDs are small enough for the operator to see that they have not drifted', async () => {
    const stored = await client.list(crds);
    expect(stored).toHaveLength(2);
    for (const { metadata, ...crd } of stored)
      expect(trimObject({ ...crd, metadata: { ...metadata, managedFields: undefined } })).toHaveProperty(
        'spec',
      );
  });
});

test("Portieris's webhook is not asked about system images, and its CRDs refuse a cosign rule", async () => {
  await cluster.applyGuestObjects({ portierisImage: 'example.com/portieris:1' });
  await cluster.stopSidecar();
  const { ownImage, release } = cluster.controlPlane;
  const deploy = (spec: object) =>
    create(deployments, 'default', {
      spec: {
        replicas: 0,
        selector: { matchLabels: { app: 'x' } },
        template: { metadata: { labels: { app: 'x' } }, spec },
      },
    });
  const withInit = (image: string) =>
    podSpec(release.images.haproxy, { initContainers: [{ name: 'init', image }] });

  await eventually(() => deploy(withInit(ownImage)));
  for (const spec of [withInit('busybox'), podSpec('busybox')])
    await expect(deploy(spec)).rejects.toThrow('failed calling webhook');
  await expect(createPod('busybox')).rejects.toThrow('failed calling webhook');
  const spec = { repositories: [{ name: '*', policy: { cosign: { keySecret: 'ci' } } }] };
  await eventually(() =>
    expect(create(imagePolicies, 'default', { spec })).rejects.toThrow('Portieris cannot check cosign'),
  );
});
