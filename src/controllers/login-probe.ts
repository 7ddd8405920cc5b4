import { issuerPath, readIssuer, type IssuerSpec } from '../api/login-issuer.ts';
import type { Problem } from '../api/syntax.ts';
import type { Dialler } from '../kube/dialler.ts';
import { messageOf } from '../kube/errors.ts';
import { Http } from '../oci/http.ts';
import { discover } from '../servers/oauth-server/outside-requests.ts';

/** What keeps the API server from using the outside issuer. It takes at most 10 s, and quotes no reply. */
export async function probeIssuer(
  spec: IssuerSpec,
  { ca, dialler, signal }: { ca: string | undefined; dialler: Dialler; signal: AbortSignal },
): Promise<Problem[]> {
  const { issuer, problems } = readIssuer(spec);
  if (!issuer) return problems;
  const path = `${issuerPath}.issuer.issuerURL`;
  try {
    const { jwks_uri: keys } = await discover(new Http({ dialler, ca }), issuer.issuer.issuerURL, signal);
    return keys ? [] : [{ path, message: 'its discovery document has no jwks_uri' }];
  } catch (error) {
    signal.throwIfAborted();
    return [{ path, message: messageOf(error) }];
  }
}
