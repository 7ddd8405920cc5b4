// The page in Chromium, with a fleet that no sandbox could hold. No operator runs, so status stays as it is written.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { no, stampConditions, yes } from '../../../src/api/conditions.ts';
import { hostedClusters } from '../../../src/api/hosted-cluster.ts';
import { Client } from '../../../src/kube/client.ts';
import { manifest, namespaces } from '../../../src/kube/resources.ts';
import { sampleCluster } from '../../support/api-objects.ts';
import { type ApiServer, startApiServer } from '../../support/api-server.ts';
import { runCli } from '../../support/cli.ts';
import { browserTabs, runConsole, type RunningConsole, screenshot } from '../../support/console.ts';
import { eventually } from '../../support/eventually.ts';

const open = browserTabs();
let server: ApiServer;
let client: Client;
let running: RunningConsole;

beforeAll(async () => {
  server = await startApiServer();
  client = new Client(server.connection);
  await runCli(['install'], server.kubeconfig);
  await client.create(namespaces, manifest(namespaces, { metadata: { name: 'clusters' } }));
  running = await runConsole(server.kubeconfig);
});
afterAll(async () => {
  await running?.stop();
  client?.close();
  await server?.stop();
});

function report(name, ...verdicts) {
  const status = { conditions: stampConditions(verdicts, [], 1) };
  return client.patch(hostedClusters, { namespace: 'clusters', name }, { status }, { subresource: 'status' });
}

test('an empty fleet, a missing cluster and a missing token each say what to do', async () => {
  const page = await open(running.url);
  await page.getByText('No hosted clusters yet').waitFor();
  expect(page.url()).not.toContain(running.token);
  await screenshot(page, 'empty');
  await page.goto(`${running.origin}/#/clusters/clusters/absent`);
  await page.getByText('There is no cluster clusters/absent').waitFor();
  expect(await (await open(running.origin)).getByRole('alert').textContent()).toContain('Open the address');
});

test("markup in a condition's message stays text", async () => {
  const markup = '<img src=x onerror="document.title=1"><script>document.title=1</script></td><b>bold</b>';
  await client.create(hostedClusters, sampleCluster({}, { name: 'marked' }));
  await report('marked', no('Available', 'RequestRefused', markup));
  const page = await open(running.url);
  await page.getByText(markup).waitFor();
  await page.getByRole('link', { name: 'marked' }).click();
  await page.getByRole('region', { name: 'Conditions' }).getByText(markup).waitFor();
  expect(await page.locator('main img, main script, b:text("bold")').count()).toBe(0);
});

test('among a thousand clusters, one page is drawn, trouble comes first, and the keyboard finds any', async () => {
  for (let batch = 0; batch < 1000; batch += 20) {
    const names = Array.from({ length: 20 }, (_, index) => `team-${batch + index}`);
    await Promise.all(
      names.map((name) =>
        client.create(hostedClusters, sampleCluster({}, { name })).then(() => report(name, yes('Available'))),
      ),
    );
  }
  const page = await open(running.url, { colorScheme: 'dark' });
  await page.getByText('1–50 of 1,001 clusters').waitFor();
  expect(await page.locator('tbody tr').count()).toBe(50);
  await report('team-999', no('Available', 'EndpointUnreachable', 'Cannot use the API server'));
  await page.locator('tbody tr').nth(1).getByText('team-999').waitFor();
  await screenshot(page, 'thousand-dark');

  await page.keyboard.press('/');
  await page.keyboard.type('team-77 available');
  await eventually(async () => expect(await page.locator('tbody tr').count()).toBe(11));
  for (const key of ['ArrowDown', 'ArrowDown', 'Enter']) await page.keyboard.press(key);
  await page.getByRole('heading', { name: 'team-770' }).waitFor();
});

test('the theme follows the system until it is chosen', async () => {
  const page = await open(running.url, { colorScheme: 'dark' });
  const background = () => page.evaluate('getComputedStyle(document.body).backgroundColor');
  const dark = await background();
  await page.getByRole('button', { name: 'Light theme' }).click();
  await page.reload();
  await page.getByRole('button', { name: 'Dark theme' }).waitFor();
  expect([dark, await background()]).toEqual(['rgb(16, 19, 24)', 'rgb(245, 246, 248)']);
});

test('when the console stops, the page says that what it shows is out of date', async () => {
  const page = await open(running.url);
  await page.getByRole('link', { name: 'marked' }).waitFor();
  await running.stop();
  expect(await page.getByRole('alert').textContent()).toMatch(/has stopped[^]*out of date/);
  await screenshot(page, 'stopped');
});
