// Clusters whose certificates come from their user: from one CA, or every one of them.
import { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { connect } from 'node:tls';
import { describe, expect, test } from 'vitest';
import { hostedControlPlanes } from '../../../src/api/hosted-control-plane.ts';
import { loadConnection } from '../../../src/kube/kubeconfig.ts';
import { manifest, secrets } from '../../../src/kube/resources.ts';
import { encodeData } from '../../../src/kube/secret-data.ts';
import { sampleControlPlane } from '../../support/control-plane.ts';
import { eventually } from '../../support/eventually.ts';
import { foreignCA, rsa } from '../../support/foreign-ca.ts';
import { Hosted, slowMs } from '../../support/hosted.ts';
import { nodePod } from '../../support/node-pod.ts';
import { ownPki } from '../../support/own-pki.ts';
import { webPod, webService } from '../../support/sandbox-workloads.ts';
import { scenario } from '../../support/scenario.ts';

const issuing = new Hosted('own-ca');
const supplied = new Hosted('own-pki');
const { sandbox } = issuing;
const long = { timeout: 10 * 60_000 };

scenario([issuing, supplied], () =>
  sandbox.apply([{ apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'clusters' } }]),
);

const put = (namespace, all) =>
  sandbox.apply(
    Object.entries(all).map(([name, values]) =>
      manifest(secrets, { metadata: { namespace, name }, data: encodeData(values) }),
    ),
  );

/** The API server's certificate, verified against `ca` alone. */
async function served(cluster, ca) {
  const { host, port } = (await cluster.object()).status.controlPlaneEndpoint;
  const socket = connect({ host, port, ca });
  await once(socket, 'secureConnect');
  const certificate = socket.getPeerX509Certificate();
  socket.destroy();
  return certificate;
}

async function expectWorking(cluster) {
  await cluster.saveKubeconfig();
  expect(await cluster.fetchFrom('web', 'http://127.0.0.1:8080/')).toBe('web');
}

describe('with a CA to issue from', () => {
  const chained = async (name) => {
    const root = await foreignCA({ name });
    const ca = await foreignCA({ name: `${name} platform`, algorithm: rsa(), issuer: root });
    await put('clusters', {
      'own-ca-issuer': { 'tls.crt': (ca.cert + root.cert).replaceAll('\n', '\r\n'), 'tls.key': ca.key },
    });
    return root.cert;
  };

  test("a client that knows only the user's root believes the API server, and lifetimes are as asked", async () => {
    const root = await chained('first');
    await issuing.createWith(1, {
      spec: {
        pki: {
          rootCA: { name: 'own-ca-issuer' },
          signingDuration: '2h',
          certificateLifetime: '3h',
          rotationGracePeriod: '0s',
        },
      },
    });
    const hoursLeft = ({ validTo }) => Math.round((Date.parse(validTo) - Date.now()) / 3_600_000);
    expect(hoursLeft(await served(issuing, root))).toBe(3);
    const signed = await issuing.kubectl(['get', 'csr', '-o=jsonpath={.items[0].status.certificate}']);
    expect(hoursLeft(new X509Certificate(atob(signed)))).toBe(2);
    await issuing.start(webPod('web'));
  });

  test('another CA in its Secret reaches the API server, the kubeconfig and the node', long, async () => {
    const root = await chained('second');
    await issuing.condition('Rotating', 'True', 'CAs');
    await eventually(
      async () => expect((await issuing.object()).status.state.rotation).toBeUndefined(),
      long.timeout,
    );
    expect((await served(issuing, root)).issuer).toBe('CN=second platform');
    await expectWorking(issuing);
    await issuing.start(webService('web'));
    expect(await issuing.fetchFrom('web', 'http://web.default.svc.cluster.local/')).toBe('web');
  });

  test(
    'a new service account key reaches running pods and token Secrets, and the old one is refused',
    long,
    async () => {
      const annotations = { 'kubernetes.io/service-account.name': 'default' };
      await issuing.start(
        await nodePod(issuing, 'holder', 'setInterval(() => {}, 1000)'),
        manifest(secrets, {
          metadata: { name: 'legacy', annotations },
          type: 'kubernetes.io/service-account-token',
        }),
      );
      const print =
        "console.log(fs.readFileSync('/var/run/secrets/kubernetes.io/serviceaccount/token', 'utf8'))";
      const tokens = async () => [
        (await issuing.kubectl(['exec', 'holder', '--', 'node', '-e', print])).trim(),
        atob(await issuing.kubectl(['get', 'secret', 'legacy', '-o=jsonpath={.data.token}'])),
      ];
      const accepted = (token) =>
        issuing.kubectl(
          ['create', '--filename=-', '-o=jsonpath={.status.authenticated}'],
          JSON.stringify({ apiVersion: 'authentication.k8s.io/v1', kind: 'TokenReview', spec: { token } }),
        );
      const old = await eventually(tokens);
      expect(await Promise.all(old.map(accepted))).toEqual(['true', 'true']);
      await sandbox.hypershift(['rotate', 'service-account-key', `--name=${issuing.name}`, '--wait']);
      expect(await Promise.all(old.map(accepted))).toEqual(['', '']);
      expect(await Promise.all((await eventually(tokens)).map(accepted))).toEqual(['true', 'true']);
      await issuing.destroy();
      await sandbox.kubectl(['delete', '-n=clusters', 'secret', 'own-ca-issuer']);
    },
  );
});

describe('with PKI reconciliation off', () => {
  let pki;

  test('status lists what is missing, and with all of it a node joins', async () => {
    await supplied.begin(1, '--annotations=hypershift.openshift.io/disable-pki-reconciliation=true');
    await supplied.condition('ValidCertificates', 'False', 'kas-server-crt is missing (for ');
    await supplied.condition('Available', 'False', 'root-ca is missing');
    const { namespace, name } = supplied;
    const { spec, status } = await (
      await supplied.management()
    ).get(hostedControlPlanes, { namespace, name });
    pki = await ownPki(sampleControlPlane({ services: spec.services }, status.state, { namespace }));
    await put(namespace, pki.values);
    await supplied.condition('Available', 'True');
    await supplied.saveKubeconfig();
    await supplied.start(webPod('web'));
    await expectWorking(supplied);
  });

  test('a wrong certificate is named and reaches no pod, and a right one is taken up', async () => {
    const root = pki.authorities['root-ca'].cert;
    const before = await served(supplied, root);
    await put(supplied.namespace, {
      'kas-server-crt': await pki.issue('kas-server-crt', { hosts: ['localhost'] }),
    });
    await supplied.condition('Degraded', 'True', 'kas-server-crt lacks the names');
    expect(await supplied.secret('kas-server-crt-checked', 'tls.crt')).toBe(before.toString());

    const renewed = {
      'kas-server-crt': await pki.issue('kas-server-crt'),
      'system-admin-client': await pki.issue('system-admin-client'),
    };
    await put(supplied.namespace, renewed);
    await eventually(
      async () => expect(String(await served(supplied, root))).toBe(renewed['kas-server-crt']['tls.crt']),
      slowMs,
    );
    await supplied.condition('Degraded', 'False');
    await expectWorking(supplied);
    expect((await loadConnection({ kubeconfig: supplied.kubeconfig })).cert).toBe(
      renewed['system-admin-client']['tls.crt'],
    );
    await expect(sandbox.hypershift(['rotate', 'ca', `--name=${supplied.name}`])).rejects.toThrow(
      'its keys are yours',
    );
  });
});
