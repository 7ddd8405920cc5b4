// Asks the plug-in beside each API server which of its keys work.
import { get } from 'node:http';
import { Socket } from 'node:net';
import { text } from 'node:stream/consumers';
import { no, unknown, type Verdict, yes } from '../../api/conditions.ts';
import { encryptionConditions } from '../../api/encryption.ts';
import { type KmsReport, kmsReport, kmsReportPath } from '../../api/kms-protocol.ts';
import { labels } from '../../api/names.ts';
import { formerKmsHealthPort, kmsHealthPort } from '../../api/ports.ts';
import { kubeApiserver } from '../../control-plane/components/kube-apiserver.ts';
import type { Connector } from '../../kube/dialler.ts';
import { parseJson } from '../../kube/json.ts';
import { withDeadline } from '../../kube/waiting.ts';
import type { Context } from '../context.ts';

const type = encryptionConditions.kms;

function ask(
  pods: Connector,
  host: string,
  port: number,
  signal: AbortSignal,
): Promise<KmsReport | undefined> {
  const read = (bounded: AbortSignal): Promise<string> =>
    new Promise((resolve, reject) => {
      const createConnection = (): Socket => pods.connect(host, port);
      const request = { createConnection, path: kmsReportPath, signal: bounded };
      get(request, (response) => resolve(text(response))).on('error', reject);
    });
  return withDeadline({ ms: 3000, message: 'no answer', signal }, read).then(
    (body) => kmsReport.safeParse(parseJson(body)).data,
    () => undefined,
  );
}

/** A pod need not be ready to be asked, since a key that fails is what keeps it from that. */
export async function checkKms(
  { caches, pods, signal }: Context,
  namespace: string,
  keys: string[],
): Promise<{ verdict: Verdict; workingKeys: string[] }> {
  const hosts = caches.pods
    .list(namespace)
    .filter(
      ({ metadata }) =>
        metadata.labels?.[labels.component] === kubeApiserver.name && !metadata.deletionTimestamp,
    )
    .flatMap(({ status }) => (status?.phase === 'Failed' ? [] : (status?.podIP ?? [])));
  const reports = await Promise.all(
    hosts.map(
      async (host) =>
        (await ask(pods, host, kmsHealthPort, signal)) ?? ask(pods, host, formerKmsHealthPort, signal),
    ),
  );
  const workingKeys = keys.filter(
    (key) =>
      hosts.length > 0 && reports.every((report) => report?.some(({ name, works }) => name === key && works)),
  );
  const heard = reports.flatMap((report) => report ?? []).filter(({ name }) => keys.includes(name));
  const failure = heard.find(({ works, problem }) => !works && problem);
  if (failure) {
    const message = `The key ${failure.name} cannot be used: ${failure.problem}. It is tried again until it can.`;
    return { workingKeys, verdict: no(type, 'KMSUnavailable', message) };
  }
  const isKnown = keys.every((key) => heard.some(({ name, works }) => name === key && works));
  return {
    workingKeys,
    verdict: isKnown ? yes(type) : unknown(type, 'WaitingForAvailable', 'Waiting for the KMS plug-in'),
  };
}
