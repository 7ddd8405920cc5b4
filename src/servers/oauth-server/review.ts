import { TLSSocket } from 'node:tls';
import * as z from 'zod';
import { claimedNameProblem, kubeadmin, userNameProblem } from '../../api/login-names.ts';
import { group } from '../../api/names.ts';
import { parseJson } from '../../kube/json.ts';
import { json, readBody, Refusal, type Handler } from './http.ts';
import type { Provider } from './providers.ts';
import type { Login, Tokens } from './tokens.ts';

const tokenReview = z.object({ spec: z.object({ token: z.string() }) });

/** The record comes from the hosted cluster, where others can write, so its names are checked again. */
function stillHolds({ user, groups, provider: name, id }: Login, providers: Provider[]): boolean {
  const provider = providers.find((each) => each.name === name);
  const isAllowed = provider?.type === 'Kubeadmin' ? user === kubeadmin.user : !userNameProblem(user);
  return isAllowed && !groups.some(claimedNameProblem) && provider?.knows(id) === true;
}

/** The API server's token webhook. `reviewer` is the common name of its client certificate. */
export function reviewHandler(reviewer: string, tokens: Tokens, providers: Provider[]): Handler {
  return async (request) => {
    const { socket } = request;
    if (!(socket instanceof TLSSocket) || socket.getPeerCertificate().subject?.CN !== reviewer)
      throw new Refusal(403, 'Only the API server may review tokens.');
    const { data } = tokenReview.safeParse(parseJson(await readBody(request)));
    if (!data) throw new Refusal(400, 'The body is not a TokenReview.');
    const login = await tokens.use(data.spec.token);
    const user = login &&
      stillHolds(login, providers) && {
        username: login.user,
        groups: [...login.groups, 'system:authenticated:oauth'],
        extra: { [`oauth.${group}/provider`]: [login.provider] },
      };
    const status = user ? { authenticated: true, user } : { authenticated: false };
    return json({ apiVersion: 'authentication.k8s.io/v1', kind: 'TokenReview', status });
  };
}
