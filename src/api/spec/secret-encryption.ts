import * as z from 'zod';
import {
  blockFor,
  choice,
  flag,
  freeForm,
  integer,
  list,
  object,
  optionalReference,
  options,
  reference,
  text,
  withRules,
} from '../fields.ts';
import { arn, httpsUrl } from '../formats.ts';

const awsKey = z.object({ arn: arn('The ARN of the key.') });

const aws = object('Settings for AWS KMS.', {
  region: text('The region that the keys are in.'),
  activeKey: awsKey.describe('The key that encrypts.'),
  backupKey: awsKey.describe('An earlier key, which only decrypts.').optional(),
  endpoint: httpsUrl("Where KMS is, if not at the region's public endpoint.").optional(),
  stsEndpoint: httpsUrl("Where STS is, if not at the region's public endpoint.").optional(),
  auth: withRules(
    options('How the plug-in authenticates.', {
      awsKms: text('The ARN of a role that may use the keys.'),
      credentials: reference(
        'A Secret whose key credentials is an AWS credentials file, in place of awsKms.',
      ),
    }),
    {
      rule: "(has(self.awsKms) && self.awsKms != '') != has(self.credentials)",
      message: 'needs either awsKms or credentials, not both',
    },
  ),
});

const ibmcloud = object('Settings for IBM Key Protect.', {
  region: text('The region that the keys are in.'),
  keyList: list(
    'The root keys.',
    z.object({
      crkID: text('The ID of the root key.'),
      instanceID: text('The ID of the Key Protect instance.'),
      correlationID: text('An ID that ties calls to this cluster in audit records.'),
      url: httpsUrl('The Key Protect endpoint.'),
      keyVersion: integer('A number that rises with each new key.', 0),
    }),
    100,
  ),
  iamURL: httpsUrl('Where IAM is, if not at https://iam.cloud.ibm.com.').optional(),
  auth: object('How the plug-in authenticates.', {
    type: choice("Managed uses IBM's service-to-service authorisation; Unmanaged, your API key.", [
      'Managed',
      'Unmanaged',
    ]),
    managed: object('Has no settings.', {}).optional(),
    unmanaged: object('Your own credentials.', {
      credentials: reference('A Secret with the key iam_apikey.'),
    }).optional(),
  }),
});

const kms = withRules(
  object('Envelope encryption by a key management service.', {
    provider: choice('The service.', ['IBMCloud', 'AWS', 'Azure']),
    aws: aws.optional(),
    ibmcloud: ibmcloud.optional(),
    azure: freeForm('Settings for Azure Key Vault, stored unchecked.').optional(),
  }),
  blockFor('provider', 'AWS', 'aws'),
  blockFor('provider', 'IBMCloud', 'ibmcloud'),
);

export const secretEncryption = withRules(
  object("How the hosted cluster's Secrets are encrypted in etcd.", {
    type: choice('Where the keys are: in Secrets, or in a key management service.', ['aescbc', 'kms']),
    aescbc: object('AES-CBC with keys that you supply.', {
      activeKey: reference('The Secret that encrypts. Its entry "key" holds 32 raw bytes.'),
      generateActiveKey: flag(
        'Has the operator make that Secret for a cluster that has no key yet, so that no manifest holds it.',
      ).optional(),
      backupKey: optionalReference('An earlier Secret of the same form, which only decrypts.'),
    }).optional(),
    kms: kms.optional(),
  }),
  blockFor('type', 'aescbc', 'aescbc'),
  blockFor('type', 'kms', 'kms'),
);
