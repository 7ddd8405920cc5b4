import { expect, test } from 'vitest';
import { sampleControlPlane } from '../../../test/support/control-plane.ts';
import { revisionOf } from '../../node-config/worker.ts';
import { createSigner } from '../../pki/certificates.ts';
import { nodeSettings, outdatedSettings, settingsAnnotation } from './settings.ts';

const version = '1.34.3';
const plain = sampleControlPlane();
const configured = sampleControlPlane(
  {
    configuration: {
      apiServer: { tlsSecurityProfile: { type: 'Modern' } },
      featureGate: { featureSet: 'CustomNoUpgrade', customNoUpgrade: { enabled: ['ImageVolume'] } },
      proxy: { httpsProxy: 'http://proxy.example.com' },
    },
  },
  {},
  { inputs: { 'trust-bundle': { values: { 'ca-bundle.crt': (await createSigner('ca')).cert } } } },
);
const machineOf = (controlPlane) => ({
  metadata: { annotations: settingsAnnotation(controlPlane, version) },
  spec: { version },
});

test('with or without settings, a pool has the revision that the first release gave it', () => {
  for (const controlPlane of [plain, configured]) {
    const pool = {
      release: plain.release,
      arch: 'amd64',
      dnsAddress: '172.31.0.10',
      nodePoolName: 'example',
    };
    expect(revisionOf({ ...pool, settings: nodeSettings(controlPlane, version) })).toBe('eab937d3');
  }
});

test('a machine is outdated in the settings that were added or removed after it was made', () => {
  expect(machineOf(plain).metadata.annotations).toEqual({});
  expect(outdatedSettings(plain, [machineOf(plain)])).toEqual([]);
  expect(outdatedSettings(configured, [machineOf(configured)])).toEqual([]);
  const all = /additionalTrustBundle.*tlsSecurityProfile.*featureGate.*proxy/;
  expect(outdatedSettings(configured, [machineOf(configured), machineOf(plain)]).join()).toMatch(all);
  expect(outdatedSettings(plain, [machineOf(configured)]).join()).toMatch(all);
});
