import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { eventually } from '../support/eventually.ts';
import { keepEvidenceOfFailures } from '../support/sandbox-evidence.ts';
import { podWithVolume, Workloads } from '../support/sandbox-workloads.ts';
import { mainSandbox } from '../support/sandbox.ts';

const sandbox = mainSandbox();
const workloads = new Workloads(sandbox);

keepEvidenceOfFailures(sandbox);
beforeAll(() => workloads.createNamespace());
afterAll(() => workloads.deleteNamespace());

test('a non-root pod writes to a volume that outlives it, until the claim is deleted', async () => {
  const [claim, pod] = podWithVolume('notes');
  await workloads.start(claim, pod);
  await workloads.kubectl('exec', 'notes', '--', 'sh', '-c', 'echo kept > /data/note');
  expect(await workloads.kubectl('exec', 'notes', '--', 'stat', '-c', '%u:%g', '/data/note')).toBe(
    '1000:2000\n',
  );

  await workloads.kubectl('delete', 'pod', 'notes');
  await workloads.start(pod);
  expect(await workloads.kubectl('exec', 'notes', '--', 'cat', '/data/note')).toBe('kept\n');

  const volume = `persistentvolume/${await workloads.field('persistentvolumeclaim/notes', '.spec.volumeName')}`;
  const node = await workloads.field('pod/notes', '.spec.nodeName');
  expect(await workloads.field(volume, '.spec.nodeAffinity..values[0]')).toBe(node);
  const folder = join(sandbox.folder({ node }), 'root', await workloads.field(volume, '.spec.local.path'));
  expect(existsSync(join(folder, 'note'))).toBe(true);

  await workloads.kubectl('delete', 'pod/notes', 'persistentvolumeclaim/notes');
  await eventually(() => expect(workloads.kubectl('get', volume)).rejects.toThrow('NotFound'));
  expect(existsSync(folder)).toBe(false);
});
