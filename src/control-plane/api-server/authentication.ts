import { isIP } from 'node:net';
import { readIssuer, type OutsideIssuer } from '../../api/login-issuer.ts';
import { kubeadmin } from '../../api/login-names.ts';
import { flags } from '../../kube/container.ts';
import { Dialler } from '../../kube/dialler.ts';
import { endpointOf } from '../../kube/transport/sockets.ts';
import { toYaml } from '../../kube/yaml.ts';
import { certificatesToPem, readCertificates } from '../../pki/pem.ts';
import { certificates } from '../certificates.ts';
import type { Part } from '../component.ts';
import type { ControlPlane } from '../control-plane.ts';
import { tokenReviewRoute } from '../direct-routes.ts';
import { runsOAuth } from '../login-modes.ts';
import { issuerCA } from '../login-references.ts';
import { certificateMount, configMapFor, configMount } from '../mounts.ts';
import { podKubeconfig } from '../pod-kubeconfig.ts';
import { endpointURL } from '../publishing.ts';

const config = configMount('kas-authentication');
const configFile = `${config.path}/config.yaml`;
const reviewer = certificateMount(certificates.tokenReviewer);

const reservedNames = [
  {
    expression: `!user.username.trim().startsWith('system:') && user.username.trim() != '${kubeadmin.user}'`,
    message: 'the user name is reserved',
  },
  {
    expression: "user.groups.all(group, !group.trim().startsWith('system:'))",
    message: 'a group name is reserved',
  },
];

/** It is asked only about tokens that nothing else knows, so other credentials work while it is down. */
function tokenWebhook(): Part {
  const server = `${endpointURL(tokenReviewRoute.asked)}/tokenreview`;
  const kubeconfig = podKubeconfig(
    'oauth',
    { server, 'certificate-authority': reviewer.ca },
    { 'client-certificate': reviewer.cert, 'client-key': reviewer.key },
  );
  return {
    objects: [configMapFor(config, { 'config.yaml': kubeconfig })],
    mounts: [config, reviewer],
    routes: [tokenReviewRoute],
    flags: flags({
      'authentication-token-webhook-config-file': configFile,
      'authentication-token-webhook-version': 'v1',
      // It remembers every accepted token for ten seconds anyway. This would come on top.
      'authentication-token-webhook-cache-ttl': '0s',
    }),
  };
}

function authenticator({ issuer, claimMappings, claimValidationRules }: OutsideIssuer, ca: string): object {
  const { username, groups, uid } = claimMappings;
  const isBare = username.prefixPolicy === 'NoPrefix' || username.claim === 'email';
  const prefix = username.prefix?.prefixString ?? (isBare ? '' : `${issuer.issuerURL}#`);
  return {
    issuer: {
      url: issuer.issuerURL,
      audiences: issuer.audiences,
      audienceMatchPolicy: 'MatchAny',
      certificateAuthority: certificatesToPem(readCertificates(ca) ?? []) || undefined,
    },
    claimMappings: {
      username: { claim: username.claim, prefix },
      groups: groups?.claim ? { claim: groups.claim, prefix: groups.prefix ?? '' } : undefined,
      uid: { claim: uid?.claim || 'sub' },
    },
    claimValidationRules: claimValidationRules?.map(({ requiredClaim }) => requiredClaim),
    userValidationRules: reservedNames,
  };
}

/** Undefined unless there is an outside issuer with nothing wrong. */
function trustedIssuer({
  spec,
  inputs,
  dialRanges,
}: Pick<ControlPlane, 'spec' | 'inputs' | 'dialRanges'>): { issuer: OutsideIssuer; ca: string } | undefined {
  const { issuer } = readIssuer(spec);
  const { name, role, key } = issuerCA(spec);
  const ca = name ? inputs[role]?.values[key] : '';
  if (!issuer || ca === undefined) return undefined;
  // The API server dials the issuer by itself, so only an address that is written out can be checked.
  const { host } = endpointOf(new URL(issuer.issuer.issuerURL));
  return isIP(host) && new Dialler(dialRanges).refusal(host) ? undefined : { issuer, ca };
}

/** Whose bearer tokens the API server takes for users. */
export function authentication(controlPlane: ControlPlane): Part {
  if (runsOAuth(controlPlane.spec, controlPlane.state)) return tokenWebhook();
  const trusted = trustedIssuer(controlPlane);
  if (!trusted) return { flags: [] };
  const configuration = toYaml({
    apiVersion: 'apiserver.config.k8s.io/v1beta1',
    kind: 'AuthenticationConfiguration',
    jwt: [authenticator(trusted.issuer, trusted.ca)],
  });
  return {
    objects: [configMapFor(config, { 'config.yaml': configuration })],
    mounts: [config],
    dialsOut: true,
    flags: flags({ 'authentication-config': configFile }),
  };
}
