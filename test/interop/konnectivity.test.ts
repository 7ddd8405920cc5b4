// The tunnel's own tests, on Konnectivity as Kubernetes lays its images out, named by upstream's annotations.
import { beforeAll, expect, test } from 'vitest';
import { eventually } from '../support/eventually.ts';
import { Hosted, slowMs } from '../support/hosted.ts';
import { interopProgram } from '../support/interop-programs.ts';
import { agentCounts, agentProgram } from '../support/konnectivity.ts';
import { pushPrograms } from '../support/sandbox-images.ts';

const cluster = new Hosted('tunnel');
const annotation = (end) => `hypershift.openshift.io/konnectivity-${end}-image`;

beforeAll(async () => {
  for (const end of ['server', 'agent'] as const) {
    const program = `proxy-${end}` as const;
    const image = await pushPrograms(cluster.sandbox, program, { [`/${program}`]: interopProgram(program) });
    Hosted.moreFlags.push(`--annotations=${annotation(end)}=${image}`);
  }
});
await import('../e2e/tunnel.test.ts');

test("it was Konnectivity's agent that carried them", async () => {
  expect(await agentProgram(cluster)).toBe('proxy-agent');
  expect(await agentCounts(cluster)).toEqual([1]);
  await cluster.condition('AllSettingsApplied', 'True');
});

test('a dial that fails says why', async () => {
  await expect(
    cluster.kubectl(['get', '--raw=/api/v1/namespaces/default/pods/web:1/proxy/']),
  ).rejects.toThrow(/Konnectivity cannot reach \S+:1: .*connection refused/);
});

test('with an image for only one end, the built-in tunnel takes over and status says why', async () => {
  await cluster.patch({ metadata: { annotations: { [annotation('agent')]: null } } });
  await cluster.condition('AllSettingsApplied', 'False', 'both its server and its agent');
  await eventually(async () => {
    expect(await agentProgram(cluster)).toBe('node');
    expect(await cluster.kubectl(['logs', 'extension'])).toContain('listening');
  }, slowMs);
});
