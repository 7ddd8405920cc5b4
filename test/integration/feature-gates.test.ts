// The table of feature gates comes from the real programs. To add a release's, run this with -u.
import { spawnSync } from 'node:child_process';
import { get } from 'node:https';
import { text } from 'node:stream/consumers';
import { format } from 'prettier';
import { expect, test } from 'vitest';
import { releases } from '../../src/release/releases.ts';
import { freePort, startDaemon } from '../support/daemon.ts';
import { sandboxTools } from '../support/registry.ts';

// --help leaves out the gates that are stable or deprecated. The metrics have them all.
async function gatesOf(scheduler: string): Promise<string[]> {
  const port = await freePort();
  const metrics = async () =>
    text(
      await new Promise((resolve, reject) =>
        get({ host: '127.0.0.1', port, path: '/metrics', rejectUnauthorized: false }, resolve).on(
          'error',
          reject,
        ),
      ),
    );
  const daemon = await startDaemon(
    scheduler,
    [
      `--master=http://127.0.0.1:${await freePort()}`,
      '--bind-address=127.0.0.1',
      `--secure-port=${port}`,
      '--authorization-always-allow-paths=/metrics',
    ],
    metrics,
  );
  const page = await metrics().finally(() => daemon.stop());
  return [...page.matchAll(/^kubernetes_feature_enabled\{name="(\w+)"/gm)].map(([, name]) => name);
}

/** The gates that cannot be set to `value`. If there are none, the missing file makes the program exit. */
function refusedBy(scheduler: string, gates: string[], value: boolean): string[] {
  const args = [`--feature-gates=${gates.map((name) => `${name}=${value}`).join(',')}`, '--config=/missing'];
  const { stderr } = spawnSync(scheduler, args, { encoding: 'utf8', timeout: 30_000 });
  return gates.filter((name) => stderr.includes(`cannot set feature gate ${name} `));
}

test('the table has the gates that each release accepts', async ({ skip }) => {
  const { tools, missing } = await sandboxTools();
  skip(!tools, missing);
  const table = {};
  for (const { version } of releases) {
    const scheduler = tools.kubernetes(version, 'kube-scheduler');
    const gates = await gatesOf(scheduler);
    const [lockedOn, lockedOff] = [false, true].map((value) => refusedBy(scheduler, gates, value));
    const settable = gates.filter((name) => !lockedOn.includes(name) && !lockedOff.includes(name));
    table[version.split('.', 2).join('.')] = { settable, lockedOn, lockedOff };
  }
  const json = await format(JSON.stringify(table, undefined, 2), { parser: 'json', printWidth: 110 });
  await expect(json).toMatchFileSnapshot('../../src/release/feature-gates.json');
});
