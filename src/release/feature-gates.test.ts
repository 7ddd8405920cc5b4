import { expect, test } from 'vitest';
import { featureGateProblems, featureGatesFlag, runtimeConfigFlag } from './feature-gates.ts';

const spec = (enabled: string[], disabled: string[] = []) => ({
  configuration: { featureGate: { featureSet: 'CustomNoUpgrade', customNoUpgrade: { enabled, disabled } } },
});

test.each([
  ['1.34 has no feature gate "ImageVolumes"', '1.34.3', spec(['ImageVolumes'])],
  ['has no feature gate "constructor"', '1.34.3', spec(['constructor'])],
  ['always on in Kubernetes 1.34', '1.34.3', spec([], ['NodeSwap'])],
  ['Name each gate', '1.34.3', spec(['AllAlpha'])],
  ['serving certificates', '1.34.3', spec([], ['RotateKubeletServerCertificate'])],
  ['Disable AuthorizeNodeWithSelectors too', '1.33.4', spec([], ['AuthorizeWithSelectors'])],
  ['does not know the gates of Kubernetes 1.99', '1.99.0', spec(['ImageVolume'])],
])('is refused: %s', (cause, version, gates) => {
  expect(featureGateProblems(gates, version)).toEqual([
    { path: expect.stringMatching(/abled\[0\]$/), message: expect.stringContaining(cause) },
  ]);
  expect(featureGatesFlag(gates, version)).toBeUndefined();
});

test('a gate may be set to the value that it is locked to, or together with its partner', () => {
  expect(featureGateProblems(spec(['NodeSwap']), '1.34.3')).toEqual([]);
  expect(
    featureGateProblems(spec([], ['AuthorizeWithSelectors', 'AuthorizeNodeWithSelectors']), '1.33.4'),
  ).toEqual([]);
});

test('a program gets only the gates of its own version, with the APIs that they need there', () => {
  const gates = spec(['MutatingAdmissionPolicy', 'EnvFiles']);
  expect(featureGatesFlag(gates, '1.34.3')).toBe('EnvFiles=true,MutatingAdmissionPolicy=true');
  expect(featureGatesFlag(gates, '1.33.4')).toBe('MutatingAdmissionPolicy=true');
  expect(runtimeConfigFlag(gates, '1.33.4')).toBe('admissionregistration.k8s.io/v1alpha1=true');
});
