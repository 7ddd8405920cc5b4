import { certificatesOf } from '../../src/control-plane/certificates.ts';
import { signers } from '../../src/control-plane/keys.ts';
import { createServiceAccountKey, issueCertificate } from '../../src/pki/certificates.ts';
import { foreignCA } from './foreign-ca.ts';

/** What a user who brings every certificate would put in each Secret, and the CAs that they keep to themselves. */
export async function ownPki(controlPlane, suffix = '') {
  const authorities = {};
  const values = { 'sa-signing-key': { 'service-account.key': createServiceAccountKey().key } };
  for (const name of Object.values(signers)) {
    const ca = (authorities[name] = await foreignCA({ name: `company-${name}${suffix}` }));
    values[name] = { 'ca.crt': ca.cert, ...(name === signers.cluster && { 'ca.key': ca.key }) };
  }
  const issue = async (secret, changes = {}, issuer?) => {
    const wanted = certificatesOf(controlPlane).find((each) => each.secret === secret);
    const request = { ...wanted, hosts: wanted.hosts?.(controlPlane), ...changes };
    const { cert, key } = await issueCertificate(issuer ?? authorities[wanted.signer], request, changes.now);
    return { 'tls.crt': cert, 'tls.key': key };
  };
  for (const { secret } of certificatesOf(controlPlane)) values[secret] = await issue(secret);
  return { authorities, values, issue };
}
