// The certificate library parses and prints IPv6 addresses itself, so Node's OpenSSL checks it here.
import { X509Certificate } from 'node:crypto';
import { expect, test } from 'vitest';
import { sampleControlPlane } from '../../test/support/control-plane.ts';
import { signingRequest } from '../../test/support/signing-request.ts';
import { canonicalAddress } from '../api/addresses.ts';
import { serviceNames } from '../api/publishing.ts';
import { createSigner, issueCertificate } from '../pki/certificates.ts';
import { readSigningRequest } from '../pki/signing-request.ts';

const addresses = [
  'fd00::1',
  'fd00::',
  'FD02:0:0::A',
  '2001:db8:0:0:1::1',
  '2001:db8::1:0:0:1',
  '2001:0:0:1:0:0:0:1',
  '2001:db8:0:1:1:1:1:1',
  '2001:db8:10:0:0:100:0:0',
  '2001:0db8:0001:0002:0003:0004:0005:0006',
  '64:ff9b::192.0.2.1',
];

const signer = await createSigner('ca');

test.each(addresses)('a service published at %s gets a certificate for that address', async (address) => {
  const servicePublishingStrategy = { type: 'NodePort', nodePort: { address } };
  const services = serviceNames.map((service) => ({ service, servicePublishingStrategy }));
  const { host } = sampleControlPlane({ services }).endpoints.APIServer;
  const request = { commonName: 'server', hosts: [host], usages: ['server'] };
  const { cert } = await issueCertificate(signer, request);
  expect(new X509Certificate(cert).checkIP(address)).toBeDefined();
});

test.each(addresses.map(canonicalAddress))(
  "%s in a kubelet's request is read as that address",
  async (value) => {
    const { names } = await readSigningRequest(await signingRequest('node', [{ type: 'ip', value }]));
    expect(names.map((name) => canonicalAddress(name.value))).toEqual([value]);
  },
);
