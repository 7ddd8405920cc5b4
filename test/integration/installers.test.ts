// The three ways to install give the same objects, and `install` says what the management cluster lacks.
import { writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { Client } from '../../src/kube/client.ts';
import { crds, deployments, manifest, secrets, services, storageClasses } from '../../src/kube/resources.ts';
import { secretValue } from '../../src/kube/secret-data.ts';
import { zoneLabel } from '../../src/kube/well-known-labels.ts';
import { parseYamlDocuments } from '../../src/kube/yaml.ts';
import { podMonitors, prometheusRules } from '../../src/monitoring/scraping.ts';
import { type ApiServer, startApiServer } from '../support/api-server.ts';
import { scratchPath } from '../support/backups.ts';
import { pullSecretText } from '../support/bare-management.ts';
import { addNode } from '../support/bare-nodes.ts';
import { runCli } from '../support/cli.ts';
import { eventually } from '../support/eventually.ts';
import { fleetTools, helm, kustomized, lacksFleetTools } from '../support/fleet-tools.ts';

const tools = await fleetTools();
const image = 'example.com/hypershift:test';
let server: ApiServer;
let client: Client;

beforeAll(async () => {
  server = await startApiServer();
  client = new Client(server.connection);
});
afterAll(async () => {
  client?.close();
  await server?.stop();
});

const hypershift = (...args: string[]) => runCli(args, server.kubeconfig);
const operator = { namespace: 'hypershift', name: 'operator' };
const rendered = async (...flags) =>
  parseYamlDocuments((await runCli(['install', 'render', ...flags])).stdout);

/** By kind and name, without what is empty, and without Helm's mark on CRDs. */
function comparable(objects) {
  const isEmpty = (value) => value === null || (typeof value === 'object' && Object.keys(value).length === 0);
  const lean = (object) =>
    JSON.parse(
      JSON.stringify(object, (key, value) =>
        isEmpty(value) || value?.['helm.sh/resource-policy'] ? undefined : value,
      ),
    );
  return Object.fromEntries(
    objects.map((object) => [`${object.kind} ${object.metadata.name}`, lean(object)]),
  );
}

test('the roles have no wildcard', async () => {
  const rules = (
    await rendered(
      '--external-dns-provider=aws',
      '--external-dns-domain-filter=example.com',
      '--external-dns-txt-owner-id=a',
    )
  ).flatMap((object) => object.rules ?? []);
  expect(rules.length).toBeGreaterThan(20);
  expect(JSON.stringify(rules)).not.toContain('*');
});

test('Kustomize builds what install renders, in both profiles', async ({ skip }) => {
  skip(!tools, lacksFleetTools);
  for (const [profile, ...flags] of [['production'], ['development', '--development']]) {
    const built = parseYamlDocuments(await kustomized(tools, resolve('config/install', profile), image));
    expect(comparable(built)).toEqual(comparable(await rendered(...flags)));
  }
});

test('so does Helm, whose values stay text', async ({ skip }) => {
  skip(!tools, lacksFleetTools);
  const template = (...flags) =>
    helm(tools, server.kubeconfig, 'template', 'any', 'config/chart', '--namespace=other', ...flags);
  const values = [
    `--set=image=${image},imagePullSecret=mine,replicas=3,assignedUserIDs=true,runbookURL=https://a.example/r`,
    '--api-versions=monitoring.coreos.com/v1/PodMonitor',
  ];
  const flags = [
    '--namespace=other',
    '--image-pull-secret=mine',
    '--replicas=3',
    '--assigned-user-ids',
    '--pod-monitors',
    '--runbook-url=https://a.example/r',
  ];
  const { 'Namespace other': _, ...wanted } = comparable(await rendered(...flags));
  expect(comparable(parseYamlDocuments(await template(...values)))).toEqual(wanted);

  const odd = '--x=": {{ . }}\n- y';
  const made = comparable(
    parseYamlDocuments(
      await template(`--set=image=${image}`, `--set-json=extraArgs=${JSON.stringify([odd])}`),
    ),
  );
  expect(made['Deployment operator'].spec.template.spec.containers[0].args.at(-1)).toBe(odd);
  await expect(template()).rejects.toThrow('set image');
});

test('outside the sandbox, install needs an image, and changes nothing without one', async () => {
  const outcome = await runCli(['install', '--detailed-exit-codes'], server.kubeconfig, {
    HYPERSHIFT_IMAGE: undefined,
  });
  expect(outcome).toMatchObject({ code: 2, stderr: expect.stringContaining('needs --hypershift-image') });
  expect(await client.list(crds)).toEqual([]);
});

test('install names the fix for storage, zones and load balancers, until each is there', async () => {
  await client.create(
    storageClasses,
    manifest(storageClasses, { metadata: { name: 'fast' }, provisioner: 'example.com/fast' }),
  );
  const balancer = await client.create(
    services,
    manifest(services, {
      metadata: { namespace: 'default', name: 'web' },
      spec: { type: 'LoadBalancer', ports: [{ port: 80 }] },
    }),
  );
  const { stdout } = await hypershift('install');
  expect(stdout).toMatch(/^! +Zones +Ready nodes are in 0 of the 3 zones.*\n +To fix: add nodes/m);
  expect(stdout).toMatch(
    /^! +Load balancers +Service default\/web is still waiting.*\n +To fix: install MetalLB/m,
  );

  await server.kubectl(/To fix: kubectl (annotate storageclass.*=true)/.exec(stdout)[1].split(' '));
  for (const zone of 'abc') await addNode(client, zone, { [zoneLabel]: zone });
  await client.patch(
    services,
    balancer.metadata,
    { status: { loadBalancer: { ingress: [{ ip: '192.0.2.1' }] } } },
    { subresource: 'status' },
  );
  expect((await hypershift('install')).stdout.match(/^[✓!]/gm)).toEqual(['✓', '✓', '✓']);
});

test('a pull secret comes from a file or by name, and is rendered only when asked', async () => {
  const file = scratchPath('config.json');
  writeFileSync(file, `\uFEFF${pullSecretText}\r\n`);
  const pullSecrets = async () =>
    (await client.get(deployments, operator)).spec.template.spec.imagePullSecrets;
  const stored = () => client.get(secrets, { namespace: 'hypershift', name: 'operator-pull-secret' });
  expect(await hypershift('install', `--image-pull-secret=${file}`)).toMatchObject({ code: 0, stderr: '' });
  expect([await pullSecrets(), secretValue(await stored(), '.dockerconfigjson')]).toEqual([
    [{ name: 'operator-pull-secret' }],
    pullSecretText,
  ]);
  expect((await rendered(`--image-pull-secret=${file}`)).map(({ kind }) => kind)).not.toContain('Secret');

  expect((await hypershift('install', '--image-pull-secret=mine')).stderr).toContain(
    'no Secret hypershift/mine yet',
  );
  expect([await pullSecrets(), await stored()]).toEqual([[{ name: 'mine' }], undefined]);
});

test('PodMonitors and alerts are applied where that API is served, and go with uninstall', async () => {
  expect((await hypershift('install', '--pod-monitors')).stderr).toContain(
    'hypershift monitoring scrape-config',
  );
  for (const { kind, plural } of [podMonitors, prometheusRules]) {
    const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
    const spec = {
      group: 'monitoring.coreos.com',
      scope: 'Namespaced',
      names: { kind, plural },
      versions: [{ name: 'v1', served: true, storage: true, schema }],
    };
    await client.apply(crds, { ...manifest(crds, { metadata: { name: `${plural}.${spec.group}` } }), spec });
  }
  const count = async () =>
    (await client.list(podMonitors)).length + (await client.list(prometheusRules)).length;
  await eventually(count);
  for (const [args, expected] of [
    [['install'], 3],
    [['install', '--no-pod-monitors'], 0],
    [['install'], 3],
    [['uninstall'], 0],
  ]) {
    expect(await hypershift(...args)).toMatchObject({ code: 0 });
    expect(await count()).toBe(expected);
  }
});
