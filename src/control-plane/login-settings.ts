import { kubeadmin } from '../api/login-names.ts';
import {
  httpsProblem,
  providerEntries,
  providerProblems,
  type ProviderEntry,
} from '../api/login-providers.ts';
import type { OAuthSettings, ProviderSettings } from '../api/login-settings.ts';
import type { LoginInput } from '../guest/login-objects.ts';
import { durationMs } from '../kube/duration.ts';
import type { ControlPlane } from './control-plane.ts';
import { hasKubeadmin, kubeadminPassword, runsOAuth } from './login-modes.ts';
import { providerFiles, type FileReference } from './login-references.ts';
import { secretMount, type Mount } from './mounts.ts';
import { namedTrust } from './named-certificates.ts';
import { endpointURL } from './publishing.ts';

const daySeconds = 24 * 60 * 60;
// Dates end somewhere, and the field has no upper limit.
const longestSeconds = 100 * 365 * daySeconds;

interface Usable {
  settings: ProviderSettings;
  mounts: Mount[];
}

function mounted(
  { inputs }: ControlPlane,
  { role, key }: FileReference,
): { mount: Mount; file: string } | undefined {
  const mount = inputs[role] && secretMount(inputs[role].secret);
  return mount && { mount, file: `${mount.path}/${key}` };
}

function usable(controlPlane: ControlPlane, entry: ProviderEntry): Usable[] {
  const files = providerFiles(entry);
  const [secret, ca] = [mounted(controlPlane, files.secret), mounted(controlPlane, files.ca)];
  if (!secret || (files.ca.name && !ca) || providerProblems(controlPlane.spec, entry).length > 0) return [];
  const { name = '', type, mappingMethod, openID = {} } = entry.provider;
  const common = { name, mappingMethod: mappingMethod || 'claim' } as const;
  if (type === 'HTPasswd')
    return [{ settings: { ...common, type, file: secret.file }, mounts: [secret.mount] }];

  const {
    id = [],
    preferredUsername = [],
    name: fullName = [],
    email = [],
    groups = [],
  } = openID.claims ?? {};
  const { authorize, token, userInfo } = openID.urls ?? {};
  const settings: ProviderSettings = {
    ...common,
    type: 'OpenID',
    issuer: openID.issuer ?? '',
    clientID: openID.clientID ?? '',
    clientSecretFile: secret.file,
    caFile: ca?.file,
    scopes: [...new Set(['openid', ...(openID.extraScopes ?? [])])],
    parameters: openID.extraAuthorizeParameters ?? {},
    claims: { id: id.length > 0 ? id : ['sub'], preferredUsername, name: fullName, email, groups },
    urls: authorize && token ? { authorize, token, userInfo: userInfo || undefined } : undefined,
    challenge: openID.challenge ?? false,
  };
  return [{ settings, mounts: [secret.mount, ...(ca ? [ca.mount] : [])] }];
}

function firstAdministrator(): Usable {
  const mount = secretMount(kubeadminPassword.secret);
  const file = `${mount.path}/${kubeadminPassword.key}`;
  return {
    settings: { type: 'Kubeadmin', name: kubeadmin.user, mappingMethod: 'claim', file },
    mounts: [mount],
  };
}

/** Written as in `status.oauthCallbackURLTemplate`, since providers compare redirect URIs as text. */
function issuerOf({ endpoints }: ControlPlane): string | undefined {
  return endpoints.OAuthServer && endpointURL(endpoints.OAuthServer).replace(/:443$/, '');
}

/** The OAuth server's settings, and the mounts that hold the files which they name. */
export function oauthSettingsOf(controlPlane: ControlPlane): { settings: OAuthSettings; mounts: Mount[] } {
  const { spec, state, endpoints } = controlPlane;
  const { tokenConfig = {}, loginURL = '' } = spec.configuration?.oauth ?? {};
  const idleMs = durationMs(tokenConfig.accessTokenInactivityTimeout ?? '');
  const providers = hasKubeadmin(spec, state)
    ? [firstAdministrator()]
    : providerEntries(spec).flatMap((entry) => usable(controlPlane, entry));
  return {
    mounts: providers.flatMap(({ mounts }) => mounts),
    settings: {
      issuer: issuerOf(controlPlane),
      loginURL: httpsProblem(loginURL) ? endpointURL(endpoints.APIServer) : loginURL,
      tokens: {
        maxAgeSeconds: Math.min(tokenConfig.accessTokenMaxAgeSeconds || daySeconds, longestSeconds),
        idleSeconds: idleMs ? Math.ceil(idleMs / 1000) : undefined,
      },
      providers: providers.map(({ settings }) => settings),
    },
  };
}

/** What the hosted cluster needs to know. Undefined without an OAuth server. */
export function loginInputOf(controlPlane: ControlPlane): LoginInput | undefined {
  const { spec, state, endpoints } = controlPlane;
  if (!runsOAuth(spec, state)) return undefined;
  return {
    issuer: issuerOf(controlPlane),
    ca: endpoints.OAuthServer ? namedTrust(controlPlane, endpoints.OAuthServer.host) : '',
    hasKubeadmin: hasKubeadmin(spec, state),
  };
}
