import { expect, test } from 'vitest';
import { sampleControlPlane } from '../../test/support/control-plane.ts';
import { manifest, secrets } from '../kube/resources.ts';
import { encodeData } from '../kube/secret-data.ts';
import { createSigner } from '../pki/certificates.ts';
import { certificateDates } from './certificate-dates.ts';
import { certificates } from './certificates.ts';

test('a certificate is no longer said to renew once the user has taken the certificates over', async () => {
  const name = certificates.apiServer.secret;
  const { cert } = await createSigner(name);
  const secret = manifest(secrets, { metadata: { name }, data: encodeData({ 'tls.crt': cert }) });
  const find = (wanted: string) => (wanted === name ? secret : undefined);
  const { spec } = sampleControlPlane({ pki: { disableReconciliation: true } });

  const [before] = certificateDates({ etcd: spec.etcd }, find);
  const [after] = certificateDates(spec, find);

  expect(before).toMatchObject({ name, renews: true });
  expect(after).toMatchObject({ name, renews: false, expiresAt: before.expiresAt });
  expect(after.dueAt).toBeGreaterThan(before.dueAt);
});
