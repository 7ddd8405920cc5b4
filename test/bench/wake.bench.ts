import { expect, test } from 'vitest';
import { Hosted } from '../support/hosted.ts';
import { scenario } from '../support/scenario.ts';
import { secondsOf, report } from './figures.ts';

const cluster = new Hosted('napper');
const runs = 5;

scenario([cluster], () => cluster.create(0));

const getNamespaces = async () => expect(await cluster.kubectl(['get', 'ns'])).toContain('kube-system');

test('the first kubectl get on a sleeping cluster', async () => {
  const [asleep, awake] = [[], []];
  for (let run = 0; run < runs; run++) {
    await cluster.sleep();
    asleep.push(await secondsOf(getNamespaces));
    await cluster.condition('Available', 'True');
    awake.push(await secondsOf(getNamespaces));
  }
  report('wake', 's', { 'kubectl get ns, asleep': asleep, 'kubectl get ns, awake': awake });
});
