// The OAuth server's configuration file. The operator writes it, and lists only the providers that are usable.
import * as z from 'zod';

const names = z.array(z.string());
const common = { name: z.string(), mappingMethod: z.enum(['claim', 'lookup', 'add']) };

const openID = z.object({
  ...common,
  type: z.literal('OpenID'),
  issuer: z.string(),
  clientID: z.string(),
  clientSecretFile: z.string(),
  caFile: z.string().optional(),
  scopes: names,
  parameters: z.record(z.string(), z.string()),
  claims: z.object({ id: names, preferredUsername: names, name: names, email: names, groups: names }),
  urls: z.object({ authorize: z.string(), token: z.string(), userInfo: z.string().optional() }).optional(),
  challenge: z.boolean(),
});

const provider = z.discriminatedUnion('type', [
  openID,
  z.object({ ...common, type: z.literal('HTPasswd'), file: z.string() }),
  z.object({ ...common, type: z.literal('Kubeadmin'), file: z.string() }),
]);

export const oauthSettings = z.object({
  /** Absent while a load balancer has no address. */
  issuer: z.string().optional(),
  loginURL: z.string(),
  tokens: z.object({ maxAgeSeconds: z.number(), idleSeconds: z.number().optional() }),
  providers: z.array(provider),
});

export type OAuthSettings = z.output<typeof oauthSettings>;
export type ProviderSettings = z.output<typeof provider>;
export type OpenIDSettings = z.output<typeof openID>;
