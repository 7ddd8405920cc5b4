import { afterAll, expect, test } from 'vitest';
import { keyFile, scratchPath } from '../../support/backups.ts';
import { browserTabs, runConsole, type RunningConsole, screenshot } from '../../support/console.ts';
import { eventually } from '../../support/eventually.ts';
import { Hosted, slowMs } from '../../support/hosted.ts';
import { scenario } from '../../support/scenario.ts';

// A cluster's whole life, from the console in Chromium.
const cluster = new Hosted('storefront');
const broken = new Hosted('analytics');
const open = browserTabs();
let running: RunningConsole;

scenario([cluster, broken], async () => {
  running = await runConsole(cluster.sandbox.kubeconfig);
  await broken.begin(0, '--etcd-storage-class=gold');
});
afterAll(() => running?.stop());

async function pageOf({ name }, options) {
  const page = await open(running.url, options);
  page.setDefaultTimeout(slowMs);
  if (name) await page.getByRole('link', { name }).click();
  return page;
}
const press = (page, name) => page.getByRole('button', { name, exact: true }).click();
const untilState = (page, state) => page.getByRole('status').getByText(state, { exact: true }).waitFor();
const card = (page, name) => page.getByRole('region', { name });

test('a cluster is created, after a refusal that loses nothing of the form', async () => {
  const page = await pageOf({});
  await press(page, 'Create cluster');
  await page.keyboard.type(broken.name);
  await page.getByLabel('Nodes').fill('1');
  await page.keyboard.press('Enter');
  expect(await page.getByRole('alert').textContent()).toContain('exists');
  await screenshot(page, 'create');
  await page.getByLabel('Name', { exact: true }).fill(cluster.name);
  await press(page, 'Create');
  await untilState(page, 'Starting');
  await screenshot(page, 'starting');
  await untilState(page, 'Available');
  await card(page, 'Node pools').getByText('1 of 1 node ready').waitFor();
  expect(await card(page, 'Start-up').textContent()).toMatch(/Available after \d+ s.*etcd.*kube-apiserver/);
  expect(await card(page, 'Control plane').textContent()).toMatch(/zone-a.*etcdReady/);
  expect(await card(page, 'Certificates').textContent()).toContain('root-ca');
});

test('its kubeconfig is downloaded, and its pool is scaled', async () => {
  const page = await pageOf(cluster);
  const [download] = await Promise.all([page.waitForEvent('download'), press(page, 'Download kubeconfig')]);
  await download.saveAs(cluster.kubeconfig);
  await page.getByLabel(`Size of ${cluster.name}`).fill('2');
  await press(page, 'Scale');
  await card(page, 'Node pools').getByText('2 of 2 nodes ready').waitFor();
  expect(await cluster.nodeNames()).toHaveLength(2);

  await cluster.hypershift(
    'backup',
    'create',
    `--file=${scratchPath('storefront.backup')}`,
    `--key-file=${keyFile()}`,
  );
  await card(page, 'Backups').getByText('storefront.backup').waitFor();
  await screenshot(page, 'cluster');
  await press(page, 'Dark theme');
  await screenshot(page, 'cluster-dark');
  await page.setViewportSize({ width: 420, height: 900 });
  await screenshot(page, 'cluster-narrow');
});

test('a cluster in trouble shows its root cause', async () => {
  const page = await pageOf({});
  await page.getByRole('row', { name: broken.name }).getByText('Unavailable').waitFor();
  await screenshot(page, 'fleet');
  await page.getByRole('link', { name: broken.name }).click();
  await card(page, 'Root cause').getByText('there is no storage class "gold"').waitFor();
  await screenshot(page, 'trouble');
});

test('it is put to sleep and woken', async () => {
  const page = await pageOf(cluster);
  await press(page, 'Sleep');
  await untilState(page, 'Asleep');
  await cluster.untilNoPods();
  await screenshot(page, 'asleep');
  await press(page, 'Wake');
  await untilState(page, 'Available');
  expect(await cluster.kubectl(['get', 'ns'])).toContain('kube-system');
});

test('it is deleted only once its name is typed', async () => {
  const page = await pageOf(cluster);
  await press(page, 'Delete');
  await page.keyboard.type('other\n');
  await page.keyboard.press('Escape');
  expect((await cluster.object()).metadata.deletionTimestamp).toBeUndefined();
  await press(page, 'Delete');
  await page.keyboard.type(`${cluster.name}\n`);
  await page.getByText('There is no cluster').waitFor();
  await eventually(() => cluster.expectNothingLeft());
});
