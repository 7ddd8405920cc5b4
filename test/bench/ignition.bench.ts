import { expect, test } from 'vitest';
import { Hosted } from '../support/hosted.ts';
import { fetchWith, Pool } from '../support/pool.ts';
import { scenario } from '../support/scenario.ts';
import { eventually } from '../support/eventually.ts';
import { Figures, runs } from './figures.ts';

const cluster = new Hosted('herd');
const figures = new Figures('ignition');

scenario([cluster], () => cluster.create(0));

test('1,000 nodes fetch their config at once, each on a connection of its own', async () => {
  const userData = await eventually(() => new Pool(cluster, cluster.name).userData());
  await eventually(async () => expect((await fetchWith(userData)).status).toBe(200));
  const { body } = await fetchWith(userData);
  for (const _ of runs(5)) {
    const replies = await figures.time('1,000 fetches', () =>
      Promise.allSettled(Array.from({ length: 1000 }, () => fetchWith(userData))),
    );
    const errors = replies.filter(({ value }) => value?.body !== body).length;
    figures.add('Errors', 'of 1,000', errors);
    expect.soft(errors).toBe(0);
  }
  figures.report();
});
