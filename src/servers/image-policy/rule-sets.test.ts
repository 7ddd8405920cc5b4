import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { listen, testController } from '../../../test/support/loopback.ts';
import { Client } from '../../kube/client.ts';
import { hostedRules } from './rule-sets.ts';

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
