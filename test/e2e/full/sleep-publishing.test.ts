// A sleeping cluster wakes however it is published. test/e2e/sleep.test.ts has NodePort.
import { afterAll, describe, test, expect } from 'vitest';
import { Hosted } from '../../support/hosted.ts';
import { mainSandbox } from '../../support/sandbox.ts';
import { scenario } from '../../support/scenario.ts';

const sandbox = mainSandbox();
const domain = '--external-dns-domain=example.test';
const install = (...flags) => sandbox.hypershift(['install', '--wait-until-available', ...flags]);

afterAll(() => install());

describe.for([
  { way: 'a load balancer', name: 'balanced', flags: ['--expose-through-load-balancer'] },
  { way: 'its own router', name: 'routed', flags: [domain] },
  {
    way: 'a public and a private router',
    name: 'both',
    flags: [domain, '--endpoint-access=PublicAndPrivate'],
  },
  { way: 'the shared router', name: 'shared', flags: [domain], operator: ['--shared-router'] },
])('behind $way', ({ name, flags, operator }) => {
  const cluster = new Hosted(name);
  scenario([cluster], async () => {
    if (operator) await install(...operator);
    await cluster.create(0, ...flags);
  });

  test('a plain kubectl get ns wakes it, at the address that it had', async () => {
    await cluster.sleep();
    expect(await cluster.kubectl(['get', 'ns'])).toContain('kube-system');
    expect(await cluster.countOf('WakingUp')).toBe(1);
    await cluster.condition('Available', 'True');
    await cluster.kubectl(['create', 'configmap', 'awake']);
  });
});
