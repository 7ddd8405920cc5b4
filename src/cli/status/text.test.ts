import { expect, test } from 'vitest';
import { sampleCluster } from '../../../test/support/api-objects.ts';
import { no, stampConditions, unknown, type Verdict, yes } from '../../api/conditions.ts';
import { standings, upToDate } from '../../api/fleet.ts';
import { summarise } from './summary.ts';
import { clusterDetails, clusterTable } from './text.ts';

const healthy = [
  yes('Available'),
  no('Degraded', 'AsExpected'),
  no('Progressing', 'AsExpected'),
  no('EtcdRecoveryActive', 'AsExpected'),
  yes('AddonsApplied', 'NoAddons'),
  unknown('DataPlaneConnectionAvailable', 'NoWorkerNodesAvailable', 'No node is Ready'),
];

function shown(verdicts: Verdict[], history: object[] = []): { row: string; details: string } {
  const all = new Map([...healthy, ...verdicts].map((each) => [each.type, each]));
  const status = { conditions: stampConditions([...all.values()], [], undefined), version: { history } };
  const cluster = Object.assign(sampleCluster(), { status });
  const summary = summarise(cluster, []);
  const squeeze = (text = ''): string => text.replaceAll(/ +/g, ' ');
  return {
    row: squeeze(clusterTable([summary])[1]),
    details: squeeze(clusterDetails(summary, { cluster, pools: [] } as never, []).join('\n')),
  };
}

test('a healthy cluster has neither problems nor notes', () => {
  const { row, details } = shown([]);
  expect(row).toBe('clusters example None - Available 0/0');
  expect(details).not.toMatch(/PROBLEM|NOTE/);
});

test('an available cluster does not hide what is wrong with it', () => {
  const { row, details } = shown([
    yes('Degraded', 'TooFewZones', 'two zones'),
    no('SufficientZones', 'TooFewZones', 'two zones'),
    no(upToDate, standings.failed, 'the rollout has stopped'),
  ]);
  expect(row).toContain('Available,Degraded 0/0 SufficientZones=False, OperatorUpToDate=False');
  expect(details).toMatch(
    /PROBLEM.*\nDegraded=True cluster two zones\nSufficientZones=False cluster two zones/,
  );
});

test('a pause, a wait for the rollout and work under way are notes, not problems', () => {
  const { row, details } = shown([
    no('ReconciliationActive', 'ReconciliationPaused', 'until noon'),
    no(upToDate, standings.waiting, 'until its batch'),
    yes('EtcdRecoveryActive', 'Replacing', 'etcd-1'),
    unknown('ValidReleaseImage', 'ReadingRelease', 'reading'),
    unknown('AddonsApplied', 'Held', 'paused'),
  ]);
  expect(row).toMatch(/Available,Paused 0\/0$/);
  expect(details).not.toContain('PROBLEM');
  expect(details.split('NOTE OF MESSAGE\n')[1]?.split('\n')).toEqual([
    'EtcdRecoveryActive=True cluster etcd-1',
    'ReconciliationActive=False cluster until noon',
    'OperatorUpToDate=False cluster until its batch',
    'ValidReleaseImage=Unknown cluster reading',
  ]);
});

test('an upgrade shows both versions, and a first start neither', () => {
  const [from, to] = [
    { state: 'Completed', version: '1.33.4' },
    { state: 'Partial', version: '1.34.3' },
  ];
  expect(shown([yes('Progressing')], [to, from]).row).toContain('1.33.4->1.34.3 Available,Progressing');
  expect(shown([], [to]).row).toContain('None - ');
});
