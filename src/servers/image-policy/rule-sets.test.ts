import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { listen, testController } from '../../../test/support/loopback.ts';
import { Client } from '../../kube/client.ts';
import { hostedRules, workloadKeychains } from './rule-sets.ts';

async function rulesNamed(names: string[]) {
  const policy = { metadata: { name: 'policy' }, spec: { repositories: names.map((name) => ({ name })) } };
  const port = await listen(createServer((_, response) => response.end(JSON.stringify({ items: [policy] }))));
  const client = new Client({ server: `http://127.0.0.1:${port}` });
  onTestFinished(() => client.close());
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
  const port = await listen(
    createServer(({ url }, response) => asked.add(url.split('/').at(-1)) && response.writeHead(404).end()),
  );
  const client = new Client({ server: `http://127.0.0.1:${port}` });
  onTestFinished(() => client.close());
  const names = Array.from({ length: 17 }, (_, index) => `secret-${index}`);
  const workload = { namespace: 'shop', pullSecrets: names.map((name) => ({ name })) };
  await workloadKeychains(client, workload, testController().signal);
  expect(asked).toEqual(new Set(names.slice(0, 16)));
});
