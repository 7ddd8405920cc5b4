// The Secrets and ConfigMaps of identity providers and of an outside issuer.
import { parseHtpasswd } from '../api/login-htpasswd.ts';
import { issuerPath, readIssuer, type IssuerSpec } from '../api/login-issuer.ts';
import { providerEntries, wantsOAuth, type ProviderEntry } from '../api/login-providers.ts';
import { messageOf } from '../kube/errors.ts';
import { readCertificates } from '../pki/pem.ts';
import type { Reference } from './inputs.ts';

/** A reference to one key. */
export type FileReference = Reference & { key: string };

function file(
  reference: Pick<Reference, 'role' | 'path' | 'kind' | 'name'>,
  key: string,
  problemOf: (text: string) => string | undefined,
): FileReference {
  return {
    ...reference,
    dispensable: true,
    key,
    keys: [key],
    problem: (values) => problemOf(values[key] ?? ''),
  };
}

function caProblem(text: string): string | undefined {
  return readCertificates(text)?.length ? undefined : 'holds no PEM certificate, or a damaged one.';
}

function htpasswdProblem(text: string): string | undefined {
  try {
    parseHtpasswd(text);
    return undefined;
  } catch (error) {
    return `has a mistake in ${messageOf(error)}.`;
  }
}

/** `ca` has no name where the provider's certificate is a public one. */
export function providerFiles({
  provider,
  index,
  path,
}: ProviderEntry): Record<'secret' | 'ca', FileReference> {
  const { type, openID, htpasswd } = provider;
  const role = `idp-${index}`;
  const kind = 'Secret';
  const isOpenID = type === 'OpenID';
  return {
    secret: isOpenID
      ? file(
          { role, kind, path: `${path}.openID.clientSecret`, name: openID?.clientSecret?.name },
          'clientSecret',
          (text) => (text.trim() ? undefined : 'has an empty clientSecret.'),
        )
      : file(
          {
            role,
            kind,
            path: `${path}.htpasswd.fileData`,
            name: type === 'HTPasswd' ? htpasswd?.fileData?.name : '',
          },
          'htpasswd',
          htpasswdProblem,
        ),
    ca: file(
      {
        role: `${role}-ca`,
        kind: 'ConfigMap',
        path: `${path}.openID.ca`,
        name: isOpenID ? openID?.ca?.name : '',
      },
      'ca.crt',
      caProblem,
    ),
  };
}

export function issuerCA(spec: IssuerSpec): FileReference {
  const name = readIssuer(spec).issuer?.issuer.issuerCertificateAuthority?.name;
  const path = `${issuerPath}.issuer.issuerCertificateAuthority`;
  return file({ role: 'oidc-ca', kind: 'ConfigMap', path, name }, 'ca-bundle.crt', caProblem);
}

/** One that is missing or wrong must not hold up the spec: without its copy, its provider is left out. */
export function loginReferences(spec: IssuerSpec): Reference[] {
  const providers = wantsOAuth(spec) ? providerEntries(spec) : [];
  return [...providers.flatMap((entry) => Object.values(providerFiles(entry))), issuerCA(spec)];
}
