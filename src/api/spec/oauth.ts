import * as z from 'zod';
import {
  flag,
  integer,
  list,
  optionalChoice,
  optionalReference,
  options,
  text,
  textMap,
  texts,
} from '../fields.ts';
import { duration } from '../formats.ts';

const ca = optionalReference("A ConfigMap whose key ca.crt verifies the provider's certificate.");

const client = {
  clientID: text('The ID of the OAuth client.'),
  clientSecret: optionalReference('A Secret with the key clientSecret.'),
};

const remoteCheck = {
  url: text('The URL that credentials are checked against.'),
  ca,
  tlsClientCert: optionalReference('A Secret whose key tls.crt is presented to the provider.'),
  tlsClientKey: optionalReference('A Secret whose key tls.key belongs to that certificate.'),
};

const userDetails = {
  preferredUsername: texts('Where to find the user name. The first that has a value wins.'),
  name: texts('Where to find the display name. The first that has a value wins.'),
  email: texts('Where to find the email address. The first that has a value wins.'),
};

const identityProvider = z
  .object({
    name: text('The name that users see, and the prefix of their identities.'),
    mappingMethod: optionalChoice('How an identity is tied to a user. In effect claim.', [
      'claim',
      'lookup',
      'add',
    ]),
    type: optionalChoice('The kind of provider, which says which of the blocks is read.', [
      'OpenID',
      'HTPasswd',
      'GitHub',
      'GitLab',
      'Google',
      'LDAP',
      'BasicAuth',
      'Keystone',
      'RequestHeader',
    ]),
    openID: options('An OpenID Connect provider.', {
      ...client,
      issuer: text('The issuer URL, under which discovery is served.'),
      ca,
      extraScopes: texts('Scopes to ask for besides openid.'),
      extraAuthorizeParameters: textMap('Parameters to add to the authorisation request.'),
      claims: options('The claims that describe a user.', {
        ...userDetails,
        groups: texts("The claims that list the user's groups."),
        id: texts('Where to find the ID that never changes. The first that has a value wins. In effect sub.'),
      }),
      urls: options("The provider's endpoints, in place of discovery.", {
        authorize: text('Where browsers are sent.'),
        token: text('Where codes and passwords are exchanged for tokens.'),
        userInfo: text('Where further claims are read, if anywhere.'),
      }),
      challenge: flag('Lets command lines log in with a password, which is passed on to the provider.'),
    }),
    htpasswd: options('A file of users and password hashes.', {
      fileData: optionalReference('A Secret with the key htpasswd.'),
    }),
    github: options('GitHub or GitHub Enterprise.', {
      ...client,
      hostname: text('The host of GitHub Enterprise.'),
      organizations: texts('Only members of these organisations may log in.'),
      teams: texts('Only members of these teams, written org/team, may log in.'),
      ca,
    }),
    gitlab: options('GitLab.', { ...client, url: text('The base URL of the instance.'), ca }),
    google: options('Google.', { ...client, hostedDomain: text('Only accounts of this domain may log in.') }),
    ldap: options('An LDAP directory.', {
      url: text('An RFC 2255 URL with the server, base DN, attribute, scope and filter.'),
      bindDN: text('The DN to search as.'),
      bindPassword: optionalReference('A Secret with the key bindPassword.'),
      insecure: flag('Connect without TLS.'),
      ca,
      attributes: options('The attributes that describe a user.', {
        id: texts('Where to find the ID. The first that has a value wins.'),
        ...userDetails,
      }),
    }),
    basicAuth: options('A server that checks HTTP basic credentials.', remoteCheck),
    keystone: options('OpenStack Keystone.', { ...remoteCheck, domainName: text('The Keystone domain.') }),
    requestHeader: options('A proxy that authenticates users and names them in headers.', {
      loginURL: text('Where browsers without an identity are sent.'),
      challengeURL: text('Where other clients without an identity are sent.'),
      ca: optionalReference("A ConfigMap whose key ca.crt verifies the proxy's client certificate."),
      clientCommonNames: texts('The common names that this certificate may have.'),
      headers: texts('The headers with the ID.'),
      preferredUsernameHeaders: texts('The headers with the user name.'),
      nameHeaders: texts('The headers with the display name.'),
      emailHeaders: texts('The headers with the email address.'),
    }),
  })
  .partial();

export const oauth = options("The cluster's OAuth server.", {
  identityProviders: list('The ways to log in.', identityProvider),
  loginURL: text('The API server URL that the token page tells users to use. In effect the published one.'),
  tokenConfig: options('How long access tokens last.', {
    accessTokenMaxAgeSeconds: integer('The lifetime of a token. In effect a day.', 0),
    accessTokenInactivityTimeout: duration('How long a token may go unused.'),
  }),
  templates: options('Pages to show in place of the built-in ones.', {
    login: optionalReference('A Secret with the key login.html.'),
    providerSelection: optionalReference('A Secret with the key providers.html.'),
    error: optionalReference('A Secret with the key errors.html.'),
  }),
});
