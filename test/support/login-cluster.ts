// A real API server with our rendered flags, and the built OAuth server beside it, run as the kubelet would.
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { onTestFinished } from 'vitest';
import { authentication } from '../../src/control-plane/api-server/authentication.ts';
import { certificates } from '../../src/control-plane/certificates.ts';
import { oauthServer } from '../../src/control-plane/components/oauth-server.ts';
import { egress } from '../../src/control-plane/components/tunnel-server.ts';
import { tokenReviewRoute } from '../../src/control-plane/direct-routes.ts';
import { generateKubeadminPassword } from '../../src/control-plane/login-modes.ts';
import { loginInputOf } from '../../src/control-plane/login-settings.ts';
import { loginObjects } from '../../src/guest/login-objects.ts';
import { toYamlDocuments } from '../../src/kube/yaml.ts';
import { createSigner, issueCertificate } from '../../src/pki/certificates.ts';
import { startApiServer } from './api-server.ts';
import { freePort, startDaemon } from './daemon.ts';
import { loginControlPlane } from './login-spec.ts';
import { startRelay } from './loopback.ts';
import { ownFlags } from './own-flags.ts';

/** Writes what a container mounts under `root`, and gives its flags with their paths moved there. */
export async function mountUnder(
  root: string,
  { flags, mounts = [], objects = [] },
  secrets = {},
): Promise<string[]> {
  const moved = (text: string): string => text.replaceAll(/\/etc\/(secrets|config)\/|\/run\//g, `${root}$&`);
  for (const { name, path, source } of mounts) {
    const data = source.configMap
      ? objects.find(({ kind, metadata }) => kind === 'ConfigMap' && metadata.name === name).data
      : source.secret
        ? secrets[name]
        : {};
    await mkdir(root + path, { recursive: true });
    for (const [key, text] of Object.entries<string>(data))
      await writeFile(join(root, path, key), source.configMap ? moved(text) : text);
  }
  return flags.map(moved);
}

export type LoginCluster = Awaited<ReturnType<typeof startLoginCluster>>;

export async function startLoginCluster() {
  const root = await mkdtemp(join(tmpdir(), 'login-'));
  const signer = await createSigner('login-ca');
  const issue = async (certificate, by = signer) => {
    const hosts = certificate.hosts?.(loginControlPlane());
    const { cert, key } = await issueCertificate(by, { ...certificate, hosts });
    return { 'tls.crt': cert, 'tls.key': key, 'ca.crt': by.cert };
  };
  const password = generateKubeadminPassword();
  const secrets = {
    [certificates.tokenReviewer.secret]: await issue(certificates.tokenReviewer),
    [certificates.oauthServer.secret]: await issue(certificates.oauthServer),
  };

  const apiFlags = [
    ...(await mountUnder(root, authentication(loginControlPlane()), secrets)),
    ...(await mountUnder(root, {
      ...egress,
      flags: [`--egress-selector-config-file=${egress.file}`],
      objects: [egress.config],
    })),
  ];
  // Stands in for the tunnel server and the Service behind it.
  let reviewPorts: number[] = [];
  const { host, port } = tokenReviewRoute.asked;
  const tunnel = createServer().on('connect', ({ url }, client) => {
    client.on('error', () => undefined);
    if (url !== `${host}:${port}` || reviewPorts.length === 0)
      return void client.end('HTTP/1.1 502 No route\r\n\r\n');
    const upstream = connect(reviewPorts.at(-1), '127.0.0.1').on('error', () => client.destroy());
    client.write('HTTP/1.1 200 OK\r\n\r\n');
    client.pipe(upstream).pipe(client);
  });
  await once(tunnel.listen(join(root, 'run/konnectivity/server.sock')), 'listening');
  const api = await startApiServer({ extraArgs: apiFlags });
  const apiSigner = {
    cert: api.connection.ca,
    key: await readFile(join(dirname(api.kubeconfig), 'ca.key'), 'utf8'),
  };
  secrets[certificates.oauthClient.secret] = await issue(certificates.oauthClient, apiSigner);
  const ca = api.connection.ca + '\n' + signer.cert;
  const caFile = join(root, 'ca.crt');
  await writeFile(caFile, ca);

  /** Runs until the test ends. `configure` gets the issuer's URL. Connections go to the replicas in turn. */
  async function serve(configure = async (_issuer: string): Promise<object> => ({}), replicas = 1) {
    const relay = await startRelay();
    const options = await configure(`https://127.0.0.1:${relay.port}`);
    const controlPlane = loginControlPlane({ ...options, port: relay.port });
    const input = loginInputOf(controlPlane);
    await api.kubectl(['delete', 'clusterrolebinding', 'hypershift:kubeadmin', '--ignore-not-found']);
    await api.kubectl(['apply', '-f', '-'], toYamlDocuments(loginObjects(input)));

    const {
      containers: [{ command, mounts }],
      objects,
    } = oauthServer.render(controlPlane);
    const copies = Object.values(controlPlane.inputs).map(({ secret, values }) => [secret, values]);
    const flags = await mountUnder(
      root,
      { flags: ownFlags(command), mounts, objects },
      {
        ...secrets,
        ...Object.fromEntries(copies),
        'kubeadmin-password': { password: options.kubeadminPassword ?? password },
      },
    );
    const daemons = [];
    const stop = async (): Promise<void> => {
      await Promise.all(daemons.map((daemon) => daemon.stop()));
    };
    onTestFinished(stop);
    reviewPorts = [];
    for (let count = 0; count < replicas; count++) {
      const [login, review, health] = [await freePort(), await freePort(), await freePort()];
      const own = [
        `--port=${login}`,
        `--review-port=${review}`,
        `--health-port=${health}`,
        `--api-server=${api.connection.server}`,
      ];
      const args = [resolve('dist/image/oauth-server.mjs'), ...flags, ...own];
      daemons.push(
        await startDaemon(process.execPath, args, () => fetch(`http://127.0.0.1:${health}/readyz`)),
      );
      relay.targets.push(login);
      reviewPorts.push(review);
    }
    return {
      issuer: input.issuer,
      port: relay.port,
      loginPort: relay.targets[0],
      reviewPort: reviewPorts[0],
      stop,
    };
  }

  return {
    api,
    ca,
    password,
    serve,
    /** What an end user is given. */
    target: ['--server', api.connection.server, '--certificate-authority', caFile],
    reviewer: secrets[certificates.tokenReviewer.secret],
    issue,
    /** Stock kubectl with the user's own kubeconfig. */
    kubectl: (kubeconfig: string, ...args: string[]) => api.kubectl([`--kubeconfig=${kubeconfig}`, ...args]),
    async stop() {
      await api.stop();
      tunnel.close();
      await rm(root, { recursive: true, force: true });
    },
  };
}

/** The built CLI, with something on its standard input. */
export function runWithInput(args: string[], kubeconfig: string, input = '') {
  return new Promise<{ code: number | null; stdout: string; stderr: string }>((done) => {
    const options = { env: { KUBECONFIG: kubeconfig }, timeout: 100_000 };
    const child = execFile(
      process.execPath,
      [resolve('bin/hypershift'), ...args],
      options,
      (_, stdout, stderr) => done({ code: child.exitCode, stdout, stderr }),
    );
    child.stdin?.on('error', () => undefined).end(input);
  });
}
