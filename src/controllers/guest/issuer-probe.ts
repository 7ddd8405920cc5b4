import type { Verdict } from '../../api/conditions.ts';
import type { HostedControlPlane } from '../../api/hosted-control-plane.ts';
import { issuerPath, readIssuer, type IssuerSpec } from '../../api/login-issuer.ts';
import type { Problem } from '../../api/syntax.ts';
import { issuerCA } from '../../control-plane/login-references.ts';
import type { Dialler } from '../../kube/dialler.ts';
import { messageOf } from '../../kube/errors.ts';
import { Http } from '../../oci/http.ts';
import { discover } from '../../servers/oauth-server/outside-requests.ts';
import { checkedSpec } from '../checked-spec.ts';
import type { Context } from '../context.ts';
import { renderingInput } from '../rendering-input.ts';
import { validity } from '../verdicts.ts';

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

/** Nothing unless the spec has an outside issuer. */
export async function checkIssuer(context: Context, object: HostedControlPlane): Promise<Verdict[]> {
  const hasIssuer = checkedSpec(object.spec).configuration?.authentication?.type === 'OIDC';
  const controlPlane = hasIssuer && renderingInput(context, object);
  if (!controlPlane) return [];
  const { spec, inputs } = controlPlane;
  const { name, path, role, key } = issuerCA(spec);
  const ca = inputs[role]?.values[key];
  const problems =
    name && ca === undefined
      ? [{ path, message: `ConfigMap ${name} is missing, or holds no PEM certificate in "${key}"` }]
      : await probeIssuer(spec, { ca, dialler: context.dialler, signal: context.signal });
  return [validity('ValidOIDCConfiguration', 'InvalidConfiguration', problems)];
}
