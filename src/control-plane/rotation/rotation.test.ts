import { once } from 'node:events';
import { connect, createServer } from 'node:tls';
import { describe, expect, test } from 'vitest';
import { sampleControlPlane } from '../../../test/support/control-plane.ts';
import { ecdsa, foreignCA, rsa } from '../../../test/support/foreign-ca.ts';
import { rotationStages } from '../../api/rotation.ts';
import { encodeData, secretValues } from '../../kube/secret-data.ts';
import { credentialSecrets } from '../credentials.ts';
import { generateKey, keyNames, signers } from '../keys.ts';
import { atStage, isOtherRoot, renewedRoot, suppliedRoot } from './key-stages.ts';
import { answeredAtBirth, nextRotation } from './plan.ts';

const controlPlane = sampleControlPlane();
const mapKeys = async (change) =>
  Object.fromEntries(await Promise.all(keyNames.map(async (name) => [name, await change(name)])));
const supply = (ca, above = '') =>
  suppliedRoot({ 'issuing-ca': { values: { 'tls.crt': ca.cert, 'tls.key': ca.key, 'ca.crt': above } } });

/** The API server's and the administrator's TLS options under these keys. */
async function endsUnder(keys) {
  const issued = await credentialSecrets(
    controlPlane,
    (name) => keys[name] && { data: encodeData(keys[name]) },
  );
  const [server, client] = ['kas-server-crt', 'system-admin-client'].map((name) => {
    const values = secretValues(issued.find(({ metadata }) => metadata.name === name));
    return { cert: values['tls.crt'], key: values['tls.key'], ca: values['ca.crt'] };
  });
  return { server, client };
}

async function handshake({ server: serving }, { client }) {
  const server = createServer({ ...serving, requestCert: true, rejectUnauthorized: false }, (socket) =>
    socket.end(socket.authorized ? 'accepted' : 'refused'),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const socket = connect({
    ...client,
    host: '127.0.0.1',
    port: server.address().port,
    servername: 'localhost',
  });
  const outcome = await once(socket, 'data').then(String, () => 'unknown server');
  socket.destroy();
  server.close();
  return outcome;
}

/** The keys before a rotation, and at each of its stages. Each stage is taken twice, as after a crash. */
async function rotate(before, supplied?, names = keyNames) {
  const history = [before];
  for (const stage of rotationStages) {
    const step = (keys) =>
      mapKeys((name) =>
        names.includes(name)
          ? atStage(name, keys[name], stage, name === signers.root ? supplied : undefined)
          : keys[name],
      );
    history.push(await step(history.at(-1)));
    expect(await step(history.at(-1))).toEqual(history.at(-1));
  }
  return history;
}

async function expectNeighboursAgree(history) {
  const ends = await Promise.all(history.map(endsUnder));
  for (const [index, later] of ends.slice(1).entries())
    expect([await handshake(later, ends[index]), await handshake(ends[index], later)]).toEqual([
      'accepted',
      'accepted',
    ]);
  return ends;
}

describe('the keys', () => {
  test('of each stage work with those of the next, and in the end nothing old is held or believed', async () => {
    const history = await rotate(await mapKeys((name) => generateKey(name)));
    const ends = await expectNeighboursAgree(history);
    // The client still verifies the server, as a pod that read its CA once does.
    expect(await handshake(ends.at(-1), ends[0])).toBe('refused');
    expect(await handshake(ends[0], ends.at(-1))).toBe('unknown server');
    for (const name of keyNames)
      for (const old of Object.values(history[0][name]))
        expect(Object.values(history.at(-1)[name]).join('')).not.toContain(old);

    const twice = await endsUnder((await rotate(history.at(-1))).at(-1));
    expect(await handshake(twice, ends[0])).toBe('refused');
  });

  test.each([
    ['ECDSA', ecdsa('P-384')],
    ['RSA', rsa()],
  ])("move to a user's intermediate %s CA, and away from it", async (_, algorithm) => {
    const top = await foreignCA({ name: 'company' });
    const supplied = supply(await foreignCA({ name: 'platform', algorithm, issuer: top }), top.cert);
    const history = await rotate(await mapKeys((name) => generateKey(name)), supplied, [signers.root]);
    const ends = await expectNeighboursAgree(history);
    expect(await handshake(ends.at(-1), { client: { ...ends.at(-1).client, ca: top.cert } })).toBe(
      'accepted',
    );
    expect(isOtherRoot(history.at(-1)['root-ca'], supplied)).toBe(false);

    const back = await rotate(history.at(-1), undefined, [signers.root]);
    await expectNeighboursAgree(back);
    expect(back.at(-1)['root-ca']).not.toHaveProperty(['chain.crt']);
  });

  test('take up a CA that was renewed with its key at once', async () => {
    const ca = await foreignCA();
    const [first, renewed] = [supply(ca), supply(await foreignCA({ keys: ca.keys }))];
    expect(isOtherRoot(first, renewed)).toBe(false);
    expect(renewedRoot(first, renewed)).toEqual(renewed);
    expect(isOtherRoot(first, supply(await foreignCA({ keys: ca.keys, name: 'other' })))).toBe(true);
  });
});

describe('the plan', () => {
  const specWith = (pki) => ({ ...controlPlane.spec, pki });
  const ready = { rolledOut: true, followed: true, otherRoot: false, now: 0 };
  const spec = specWith({ rotate: { ca: 'today' }, rotationGracePeriod: '10m' });

  test('takes the stages in order, with a grace period before it reissues and before it drops', () => {
    const began = {};
    let state = {};
    for (let now = 0; !state.rotated; now += 1000) {
      state = nextRotation(spec, state, { ...ready, now });
      began[state.rotation?.stage ?? 'end'] ??= Math.floor(now / 60_000);
    }
    expect(began).toEqual({ TrustBoth: 0, Reissue: 10, UpdateNodes: 10, DropOld: 20, end: 20 });
    expect(state).toEqual({ rotated: { ca: 'today' }, nodeRenewal: expect.any(String) });
    expect(nextRotation(spec, state, ready)).toEqual(state);
  });

  test('waits for pods, for nodes, and for a change of the encryption key', () => {
    const state = {
      rotation: { kind: 'ca', keys: [], stage: 'Reissue', rolledOutAt: '2030-01-01T00:00:00Z' },
    };
    for (const lack of ['rolledOut', 'followed'])
      expect(nextRotation(spec, state, { ...ready, [lack]: false })).toEqual(state);
    expect(nextRotation(spec, { encryption: { stage: 'Migrating' } }, ready).rotation).toBeUndefined();
  });

  test("leaves alone the user's keys, and those of a new cluster", () => {
    const begun = (pki, state = {}) => nextRotation(specWith({ ...spec.pki, ...pki }), state, ready).rotation;
    expect(begun({}).keys).toEqual(Object.values(signers));
    expect(begun({ rootCA: { name: 'own' } }).keys).not.toContain('root-ca');
    expect(begun({ disableReconciliation: true })).toBeUndefined();
    expect(begun({}, answeredAtBirth(spec))).toBeUndefined();
  });
});
