import { expect, test } from 'vitest';
import { manifest, secrets } from '../../kube/resources.ts';
import { encodeData } from '../../kube/secret-data.ts';
import { toYaml } from '../../kube/yaml.ts';
import { scrubber } from './redaction.ts';

test("a Secret's value, a private key and the credentials in a URL are taken out of any text", () => {
  const scrub = scrubber([
    manifest(secrets, {
      metadata: { name: 's' },
      data: encodeData({ token: 'abcdef.0123456789\n', region: 'eu' }),
    }),
  ]);
  const texts = [
    'Bearer abcdef.0123456789 in eu',
    'http://ann:pw@proxy:3128/a@b',
    'https://s3/x?X-Amz-Signature=ff&v=1',
    '-----BEGIN EC PRIVATE KEY-----\nAAAA\n',
  ];
  expect(texts.map(scrub)).toEqual([
    'Bearer REDACTED in eu',
    'http://REDACTED@proxy:3128/a@b',
    'https://s3/x?X-Amz-Signature=REDACTED&v=1',
    'REDACTED',
  ]);
});

test.each(['ann:pw@proxy:3128', "http://ann:p/w'@proxy", 'ann:p@w"@proxy'])(
  'so is the login of the proxy %s',
  (proxy) => {
    expect(scrubber([], [proxy])(toYaml({ proxy }) + JSON.stringify(proxy))).not.toMatch(/ann|w['"\\@]/);
  },
);
