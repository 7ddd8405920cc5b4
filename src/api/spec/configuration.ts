import * as z from 'zod';
import { flag, freeForm, list, optionalChoice, optionalReference, options, text, texts } from '../fields.ts';
import { apiServer } from './api-server-configuration.ts';
import { oauth } from './oauth.ts';

const authentication = options('Who vouches for users.', {
  type: optionalChoice('The built-in OAuth server, an outside OIDC issuer, or neither.', [
    'None',
    'IntegratedOAuth',
    'OIDC',
  ]),
  oidcProviders: list('The issuer, for type OIDC.', freeForm('An issuer with its clients and claims.'), 1),
  serviceAccountIssuer: text('The issuer of service account tokens. See also spec.issuerURL.'),
  oauthMetadata: optionalReference('A ConfigMap whose key oauthMetadata describes an outside OAuth server.'),
  webhookTokenAuthenticator: options('A webhook that reviews bearer tokens.', {
    kubeConfig: optionalReference('A Secret whose key kubeConfig says how to reach it.'),
  }),
});

const featureGate = options('Features that are not on by default.', {
  featureSet: optionalChoice('A named set of features, or CustomNoUpgrade to list your own.', [
    'TechPreviewNoUpgrade',
    'DevPreviewNoUpgrade',
    'CustomNoUpgrade',
    'OKD',
  ]),
  customNoUpgrade: options('Your own list.', {
    enabled: texts('The gates to turn on.'),
    disabled: texts('The gates to turn off.'),
  }),
});

const image = options('The registries that images may come from.', {
  additionalTrustedCA: optionalReference(
    'A ConfigMap with a CA bundle under the host name of each registry.',
  ),
  allowedRegistriesForImport: list(
    'The registries that users may import images from.',
    z.object({
      domainName: text('The host of the registry, with its port if it has one.').optional(),
      insecure: flag('Whether it is reached without verified TLS.').optional(),
    }),
  ),
  externalRegistryHostnames: texts("The public names of the cluster's own registry."),
  registrySources: options("What the nodes' container runtime may pull.", {
    allowedRegistries: texts('The only registries that are allowed.'),
    blockedRegistries: texts('Registries that are refused.'),
    insecureRegistries: texts('Registries that are reached without verified TLS.'),
    containerRuntimeSearchRegistries: texts('Registries to try for an image name without a host.'),
  }),
});

const ingress = options('How applications are published.', {
  domain: text("The domain of generated host names. In effect apps, followed by the cluster's domain."),
  appsDomain: text("A domain for users' routes, in place of that one."),
  componentRoutes: list("Other host names for the cluster's own routes.", freeForm('One route.')),
  requiredHSTSPolicies: list('The HSTS settings that routes must have.', freeForm('One policy.')),
  loadBalancer: freeForm('The load balancer in front of the ingress controller, stored unchecked.'),
});

const proxy = options('A proxy for traffic that leaves the cluster.', {
  httpProxy: text('The proxy for http URLs.'),
  httpsProxy: text('The proxy for https URLs.'),
  noProxy: text('Hosts, domains and ranges to reach directly, separated by commas.'),
  readinessEndpoints: texts('URLs that show whether the proxy works.'),
  trustedCA: optionalReference("A ConfigMap whose key ca-bundle.crt verifies the proxy's certificate."),
});

const scheduler = options("How the hosted cluster's pods are placed.", {
  profile: optionalChoice('Whether to spread pods, pack them, or skip scoring.', [
    'LowNodeUtilization',
    'HighNodeUtilization',
    'NoScoring',
  ]),
  defaultNodeSelector: text('A selector for the pods of every namespace that has none of its own.'),
  mastersSchedulable: flag('Whether control-plane nodes run workloads. A hosted cluster has no such nodes.'),
  policy: optionalReference('A ConfigMap whose key policy.cfg holds a legacy scheduler policy.'),
});

const operatorhub = options('The default catalogues of operators.', {
  disableAllDefaultSources: flag('Turns off every one that sources does not turn on.'),
  sources: list(
    'Settings for single catalogues.',
    z.object({
      name: text('The name of the catalogue.').optional(),
      disabled: flag('Whether it is off.').optional(),
    }),
  ),
});

export const configuration = options(
  'Cluster-wide settings. Each key holds the spec of the config.openshift.io/v1 kind of that name.',
  {
    apiServer,
    authentication,
    featureGate,
    image,
    ingress,
    network: freeForm(
      'Settings such as the range of node ports, stored unchecked. See also spec.networking.',
    ),
    oauth,
    operatorhub,
    proxy,
    scheduler,
  },
);
