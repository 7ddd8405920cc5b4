// How a Go program in the control plane calls AWS as one of the cluster's roles.
import type { Inputs } from '../../control-plane/inputs.ts';
import { secretMount } from '../../control-plane/mounts.ts';
import type { CloudProgram } from '../../control-plane/platform-parts.ts';
import { environment } from '../../kube/container.ts';
import { manifest, secrets } from '../../kube/resources.ts';
import { encodeData } from '../../kube/secret-data.ts';
import type { PlatformSpec } from '../platform.ts';
import { credentialsFile, credentialsKey, parseCredentials } from './credentials-file.ts';
import { credentialsInput, type RoleName, roles, tokenSecretName } from './roles.ts';

type Access = Required<Pick<CloudProgram, 'env' | 'mounts' | 'objects'>>;

/** What the SDK calls each service in `AWS_ENDPOINT_URL_<SERVICE>`. */
const serviceIDs = new Map([
  ['ec2', ['EC2']],
  ['elasticloadbalancing', ['ELASTIC_LOAD_BALANCING', 'ELASTIC_LOAD_BALANCING_V2']],
  ['sts', ['STS']],
]);

export function podAccess(role: RoleName, spec: PlatformSpec, inputs: Inputs): Access {
  const { region, serviceEndpoints = [] } = spec.platform.aws ?? {};
  const endpoints = serviceEndpoints.flatMap(({ name, url }) =>
    (serviceIDs.get(name) ?? []).map((id) => [`AWS_ENDPOINT_URL_${id}`, url] as const),
  );
  const { env, ...files } = identity(role, spec, inputs);
  return {
    ...files,
    env: [
      ...environment({
        AWS_REGION: region,
        // The metadata service would answer for the management cluster's node, and with its credentials.
        AWS_EC2_METADATA_DISABLED: 'true',
        AWS_STS_REGIONAL_ENDPOINTS: 'regional',
        // The SDK refuses this together with an endpoint of the user's.
        AWS_USE_FIPS_ENDPOINT: spec.fips && endpoints.length === 0 ? 'true' : undefined,
        ...Object.fromEntries(endpoints),
      }),
      ...env,
    ],
  };
}

function identity(role: RoleName, { platform }: PlatformSpec, inputs: Inputs): Access {
  const given = inputs[credentialsInput(role)]?.values[credentialsKey];
  if (given === undefined) {
    // The SDK reads the token anew for each session, so a fresh one need restart nothing.
    const token = { ...secretMount(tokenSecretName(role)), restartsNothing: true };
    return {
      env: environment({
        AWS_ROLE_ARN: platform.aws?.rolesRef?.[roles[role].arnField],
        AWS_ROLE_SESSION_NAME: role,
        AWS_WEB_IDENTITY_TOKEN_FILE: `${token.path}/token`,
      }),
      mounts: [token],
      objects: [],
    };
  }
  // Only the key. The user's file could also name a program to run, or another source of credentials.
  const data = encodeData({ [credentialsKey]: credentialsFile(parseCredentials(given)) });
  const file = secretMount(`${role}-creds`);
  return {
    env: environment({ AWS_SHARED_CREDENTIALS_FILE: `${file.path}/${credentialsKey}` }),
    mounts: [file],
    objects: [manifest(secrets, { metadata: { name: file.name }, data })],
  };
}
