// oxlint-disable-next-line import/no-unassigned-import -- @peculiar/x509 throws on import without it.
import 'reflect-metadata';
import * as x509 from '@peculiar/x509';

export interface SigningRequest {
  commonNames: string[];
  groups: string[];
  /** Subject alternative names. `type` is `dns`, `ip`, or something that no kubelet asks for. */
  names: { type: string; value: string }[];
}

const subjectAlternativeName = '2.5.29.17';

/** What a PKCS#10 request asks for, or undefined if it is malformed or not signed by its own key. */
export async function readSigningRequest(pem: string): Promise<SigningRequest | undefined> {
  try {
    // The signer reads the first block. With several, we could judge one and it sign another.
    if (pem.split('-----BEGIN').length !== 2) return undefined;
    const request = new x509.Pkcs10CertificateRequest(pem);
    if (request.attributes.length > 1 || !(await request.verify())) return undefined;
    return {
      commonNames: request.subjectName.getField('CN'),
      groups: request.subjectName.getField('O'),
      names: request
        .getExtensions(subjectAlternativeName)
        .flatMap(({ rawData }) => new x509.SubjectAlternativeNameExtension(rawData).names.toJSON()),
    };
  } catch {
    return undefined;
  }
}
