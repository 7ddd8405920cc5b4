// What the OAuth server, the objects in a hosted cluster and the command line must agree on.

/** The hosted cluster's namespace that holds users, tokens and failed logins. */
export const loginNamespace = 'hypershift-oauth';

/** The ConfigMap from which anyone learns where a hosted cluster's OAuth server is. */
export const loginInfo = { namespace: 'kube-public', name: 'oauth-server' };

/** The user that the OAuth server is in the hosted cluster. */
export const oauthServerUser = 'system:hypershift-oauth';

export const kubeadmin = { login: 'kubeadmin', user: 'kube:admin' };

/** Upstream's names. All are public clients, and must use PKCE. */
export const oauthClients = {
  loopback: 'openshift-cli-client',
  challenging: 'openshift-challenging-client',
  tokenPage: 'openshift-browser-client',
};

export const oauthPaths = {
  metadata: '/.well-known/oauth-authorization-server',
  authorize: '/oauth/authorize',
  token: '/oauth/token',
  revoke: '/oauth/revoke',
  requestToken: '/oauth/token/request',
  displayToken: '/oauth/token/display',
  /** The challenging client reads its code from a redirect to this, and does not follow it. */
  challenged: '/oauth/token/implicit',
  callbacks: '/oauth2callback/',
};

const maxNameLength = 256;

/** Why an identity provider may not give a user or a group this name. */
export function claimedNameProblem(name: string): string | undefined {
  if (name === '' || name.length > maxNameLength) return `must have 1 to ${maxNameLength} characters`;
  // Names travel to aggregated API servers in headers, which lose the spaces around them.
  if (name !== name.trim() || /[\p{Cc}\p{Cs}\p{Bidi_Control}]/u.test(name))
    return 'has a control character, or a space at one end';
  return name.startsWith('system:') ? 'is reserved for Kubernetes' : undefined;
}

export function userNameProblem(name: string): string | undefined {
  return Object.values(kubeadmin).includes(name)
    ? 'is reserved for the first administrator'
    : claimedNameProblem(name);
}
