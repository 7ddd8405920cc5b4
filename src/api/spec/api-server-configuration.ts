import * as z from 'zod';
import { choice, list, object, optionalChoice, optionalReference, options, text, texts } from '../fields.ts';

const auditProfiles = ['Default', 'WriteRequestBodies', 'AllRequestBodies', 'None'] as const;

const namedCertificate = z.object({
  names: list('The host names to serve it for. Empty means those in it.', z.string().max(253), 64).optional(),
  servingCertificate: optionalReference('A Secret with the keys tls.crt and tls.key.'),
});

export const apiServer = options('Certificates, auditing and TLS settings of the API server.', {
  servingCerts: options('Certificates of your own.', {
    namedCertificates: list(
      'Certificates that are chosen by the name a client asks for.',
      namedCertificate,
      32,
    ),
  }),
  clientCA: optionalReference(
    'A ConfigMap whose key ca-bundle.crt holds more signers of client certificates.',
  ),
  additionalCORSAllowedOrigins: texts('Regular expressions for origins whose scripts may call the API.'),
  encryption: options('Encryption of stored objects. See also spec.secretEncryption.', {
    type: optionalChoice('The cipher; identity is none.', ['identity', 'aescbc', 'aesgcm']),
  }),
  audit: object('What the audit log records.', {
    profile: choice('The level of detail. Default is metadata only.', auditProfiles).default('Default'),
    customRules: list(
      'Other levels for some groups of users. The first match wins.',
      z.object({
        group: text('The group.').min(1),
        profile: choice('The level of detail for its members.', auditProfiles),
      }),
    ).optional(),
  }),
  tlsSecurityProfile: options('The TLS versions and ciphers that are accepted.', {
    type: optionalChoice("One of Mozilla's profiles, or Custom.", [
      'Old',
      'Intermediate',
      'Modern',
      'Custom',
    ]),
    old: object('Has no settings.', {}),
    intermediate: object('Has no settings.', {}),
    modern: object('Has no settings.', {}),
    custom: options('Settings for type Custom.', {
      ciphers: texts('Cipher suites, by their OpenSSL names.'),
      minTLSVersion: optionalChoice('The oldest protocol version.', [
        'VersionTLS10',
        'VersionTLS11',
        'VersionTLS12',
        'VersionTLS13',
      ]),
    }),
  }),
});
