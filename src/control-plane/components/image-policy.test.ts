import { generateKeyPairSync } from 'node:crypto';
import { expect, test } from 'vitest';
import { sampleControlPlane } from '../../../test/support/control-plane.ts';
import { imagePolicyUser } from '../../api/image-policy.ts';
import { imagePolicyObjects } from '../../guest/image-policy.ts';
import { findRelease } from '../../release/releases.ts';
import { imageAdmission, imageAdmissionPlugins } from '../api-server/image-admission.ts';
import { certificates } from '../certificates.ts';
import { imagePolicyReferences } from '../image-policy-references.ts';
import { imagePolicySidecar } from './image-policy.ts';

function controlPlaneWith(imagePolicy?: object, fields = {}) {
  const controlPlane = sampleControlPlane({}, {}, fields);
  return { ...controlPlane, spec: { ...controlPlane.spec, imagePolicy } };
}

test('a cluster without an image policy gets nothing, and one without rules gets no plug-in', () => {
  expect(imagePolicySidecar(controlPlaneWith())).toEqual({ containers: [], objects: [] });
  expect(imagePolicyObjects(controlPlaneWith(), () => undefined)).toEqual([]);
  expect(imageAdmissionPlugins(controlPlaneWith({ enabled: true }))).toEqual([]);
  expect(imageAdmission(controlPlaneWith())).toEqual({ flags: [] });
  expect(imageAdmission(controlPlaneWith({ enabled: true }))).toMatchObject({
    flags: [],
    sidecars: [{ name: 'image-policy' }],
  });
});

test("the role in the hosted cluster is bound to the name in the sidecar's certificate", () => {
  expect(certificates.imagePolicyClient.commonName).toBe(imagePolicyUser);
});

test("during an upgrade both releases' images are exempt, and its end changes nothing that restarts the pod", () => {
  const [during, after] = [{ nodeRelease: findRelease('kubernetes:1.33.4') }, {}].map((fields) =>
    imagePolicySidecar(controlPlaneWith({ enabled: true }, fields)),
  );
  for (const version of ['1.33.4', '1.34.3'])
    expect(JSON.stringify(during.objects)).toContain(`kube-proxy:v${version}`);

  const quiet = during.containers[0].mounts
    .filter(({ restartsNothing }) => restartsNothing)
    .map(({ name }) => name);
  const restarting = ({ containers, objects }) => [
    containers,
    objects.filter(({ metadata }) => !quiet.includes(metadata.name)),
  ];
  expect(restarting(during)).toEqual(restarting(after));
});

test('Portieris takes the place of the built-in verifier, with its certificate where it looks for it', () => {
  const { containers } = imagePolicySidecar(controlPlaneWith({ portierisImage: 'icr.io/portieris:1' }));
  expect(containers).toMatchObject([{ name: 'portieris', image: 'icr.io/portieris:1' }]);
  expect(containers[0].mounts).toContainEqual(
    expect.objectContaining({ name: 'portieris-certs', path: '/etc/certs' }),
  );
});

test('a key Secret is copied once however many rules name it, and is refused unless it holds usable public keys', () => {
  const repositories = ['a/*', 'b/*'].map((name) => ({ name, policy: { cosign: { keySecret: 'ci' } } }));
  const [reference, ...others] = imagePolicyReferences({ imagePolicy: { repositories } });
  expect(others).toEqual([]);
  expect(reference).toMatchObject({
    name: 'ci',
    keys: ['key'],
    path: 'spec.imagePolicy.repositories[0].policy.cosign.keySecret',
  });

  const pem = {
    publicKeyEncoding: { type: 'spki', format: 'pem' },
    privateKeyEncoding: { type: 'pkcs8', format: 'pem' },
  };
  const { publicKey, privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256', ...pem });
  const problem = (key: string) => reference.problem({ key }, undefined);
  expect(problem(`\uFEFF${publicKey.replaceAll('\n', '\r\n\r\n')}`)).toBeUndefined();
  expect(problem(publicKey + privateKey)).toContain('holds a private key');
  expect(problem(publicKey.replace('MF', ''))).toContain('damaged');
  expect(problem(publicKey.repeat(33))).toContain('more than 32 keys');
  expect(problem(generateKeyPairSync('ed25519', pem).publicKey)).toContain('neither ECDSA nor RSA');
});
