import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { listen, testController } from '../../../test/support/loopback.ts';
import { Client } from '../../kube/client.ts';
import { hostedRules, workloadKeychains } from './rule-sets.ts';

async function clientOf(handler) {
  const client = new Client({ server: `http://127.0.0.1:${await listen(createServer(handler))}` });
  onTestFinished(() => client.close());
  return client;
}

async function rulesNamed(names: string[]) {
  const policy = { metadata: { name: 'policy' }, spec: { repositories: names.map((name) => ({ name })) } };
  const client = await clientOf((_, response) => response.end(JSON.stringify({ items: [policy] })));
  return hostedRules(client, 'shop', testController().signal);
}

test.each([
  ['rules', 5000, (count: number) => Array.from({ length: count }, () => 'quay.io/app')],
  ['characters', 512, (count: number) => ['a'.repeat(count)]],
  ['wildcards', 8, (count: number) => ['a*'.repeat(count)]],
])("a namespace's policies with too many %s are refused with the limit", async (what, limit, names) => {
  expect(await rulesNamed(names(limit))).toHaveLength(1);
  await expect(rulesNamed(names(limit + 1))).rejects.toThrow(`${limit} ${what}`);
});

test("only the first 16 of a workload's pull secrets are read", async () => {
  const asked = new Set<string>();
  const client = await clientOf(
    ({ url }, response) => asked.add(url.split('/').at(-1)) && response.writeHead(404).end(),
  );
  const names = Array.from({ length: 17 }, (_, index) => `secret-${index}`);
  const workload = { namespace: 'shop', pullSecrets: names.map((name) => ({ name })) };
  await workloadKeychains(client, workload, testController().signal);
  expect(asked).toEqual(new Set(names.slice(0, 16)));
});
