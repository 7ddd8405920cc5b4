// A stand-in for IBM Cloud IAM and Key Protect, written from IBM's documentation. One URL serves both.
import { createCipheriv, createDecipheriv, randomBytes, randomUUID } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { startCloudEndpoint, type Answer, type CloudEndpoint } from './cloud-endpoint.ts';

export interface KeyProtect extends CloudEndpoint {
  apiKey: string;
  instanceID: string;
  tokenLifetimeSeconds: number;
  /** These answer the next requests, one each: a 429 with Retry-After, for example. */
  interruptions: Answer[];
  /** How many came, outages aside. */
  requests: { token: number; wrap: number; unwrap: number };
  correlationIDs: Set<string>;
  /** Returns the ID of a new root key. */
  createKey(): Promise<string>;
  rotateKey(id: string): void;
  setKeyEnabled(id: string, enabled: boolean): void;
  revokeTokens(): void;
}

interface RootKey {
  enabled: boolean;
  /** The newest is first. */
  versions: { id: string; material: Buffer }[];
}

const keyAction = 'application/vnd.ibm.kms.key_action+json';
const newVersion = () => ({ id: randomUUID(), material: randomBytes(32) });

function json(status: number, body: object): Answer {
  return { status, headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
}

function refusal(status: number, code: string): Answer {
  return json(status, {
    metadata: { collectionType: 'application/vnd.ibm.kms.error+json', collectionTotal: 1 },
    resources: [{ errorMsg: 'See reasons', reasons: [{ code, message: 'It cannot be done', status }] }],
  });
}

function wrap({ versions: [{ id, material }] }: RootKey, plaintext: string, aad: string[]) {
  const iv = randomBytes(12);
  const cipher = createCipheriv('aes-256-gcm', material, iv).setAAD(Buffer.from(JSON.stringify(aad)));
  const sealed = Buffer.concat([cipher.update(plaintext, 'base64'), cipher.final(), cipher.getAuthTag()]);
  const envelope = { ciphertext: sealed.toString('base64'), iv: iv.toString('base64'), handle: id };
  return { ciphertext: btoa(JSON.stringify(envelope)), keyVersion: { id } };
}

function unwrap(key: RootKey, ciphertext: string, aad: string[]) {
  const envelope = JSON.parse(atob(ciphertext));
  const version = key.versions.find(({ id }) => id === envelope.handle);
  const sealed = Buffer.from(envelope.ciphertext, 'base64');
  const decipher = createDecipheriv('aes-256-gcm', version.material, Buffer.from(envelope.iv, 'base64'))
    .setAAD(Buffer.from(JSON.stringify(aad)))
    .setAuthTag(sealed.subarray(-16));
  const plaintext = Buffer.concat([decipher.update(sealed.subarray(0, -16)), decipher.final()]).toString(
    'base64',
  );
  const reply = { plaintext, keyVersion: { id: version.id } };
  if (version === key.versions[0]) return reply;
  const rewrapped = wrap(key, plaintext, aad);
  return { ...reply, ciphertext: rewrapped.ciphertext, rewrappedKeyVersion: rewrapped.keyVersion };
}

export async function startKeyProtect(host: string = '127.0.0.1'): Promise<KeyProtect> {
  const keys = new Map<string, RootKey>();
  const tokenExpiries = new Map<string, number>();

  function issueToken({ headers }: IncomingMessage, body: string): Answer {
    const form = new URLSearchParams(
      headers['content-type'] === 'application/x-www-form-urlencoded' ? body : '',
    );
    if (form.get('grant_type') !== 'urn:ibm:params:oauth:grant-type:apikey') {
      return json(400, { errorCode: 'BXNIM0109E', errorMessage: 'A property is missing' });
    }
    if (form.get('apikey') !== service.apiKey) {
      return json(400, { errorCode: 'BXNIM0415E', errorMessage: `No API key ${form.get('apikey')}` });
    }
    const [token, lifetime] = [randomUUID(), service.tokenLifetimeSeconds];
    tokenExpiries.set(`Bearer ${token}`, Date.now() + lifetime * 1000);
    return json(200, { access_token: token, token_type: 'Bearer', expires_in: lifetime });
  }

  function act({ headers }: IncomingMessage, id: string, action: string, body: string): Answer {
    const isCurrent = Date.now() < (tokenExpiries.get(headers.authorization) ?? 0);
    if (!isCurrent || headers['bluemix-instance'] !== service.instanceID)
      return refusal(401, 'UNAUTHORIZED_ERR');
    if (headers['content-type'] !== keyAction) return refusal(400, 'BAD_BODY_ERR');
    if (headers['correlation-id']) service.correlationIDs.add(String(headers['correlation-id']));
    const key = keys.get(id);
    if (!key) return refusal(404, 'KEY_NOT_FOUND_ERR');
    if (!key.enabled) return refusal(409, 'KEY_ACTION_INVALID_STATE_ERR');
    const { plaintext, ciphertext, aad = [] } = JSON.parse(body);
    try {
      return json(200, action === 'wrap' ? wrap(key, plaintext, aad) : unwrap(key, ciphertext, aad));
    } catch {
      return refusal(422, 'UNPROCESSABLE_CIPHERTEXT_ERR');
    }
  }

  const endpoint = await startCloudEndpoint(host, (request, body) => {
    const [, id, action] = /^\/api\/v2\/keys\/([^/]+)\/actions\/(wrap|unwrap)$/.exec(request.url) ?? [];
    if (request.method !== 'POST' || (!action && request.url !== '/identity/token')) return json(404, {});
    service.requests[action ?? 'token']++;
    return (
      service.interruptions.shift() ?? (action ? act(request, id, action, body) : issueToken(request, body))
    );
  });
  const service: KeyProtect = Object.assign(endpoint, {
    apiKey: randomBytes(33).toString('base64url'),
    instanceID: randomUUID(),
    tokenLifetimeSeconds: 3600,
    interruptions: [],
    requests: { token: 0, wrap: 0, unwrap: 0 },
    correlationIDs: new Set<string>(),
    async createKey() {
      const id = randomUUID();
      keys.set(id, { enabled: true, versions: [newVersion()] });
      return id;
    },
    rotateKey: (id: string) => void keys.get(id).versions.unshift(newVersion()),
    setKeyEnabled: (id: string, enabled: boolean) => void (keys.get(id).enabled = enabled),
    revokeTokens: () => tokenExpiries.clear(),
  });
  return service;
}
