// What is and is not in FIPS mode, as far as the operator can know.
import { no, unknown, type Verdict, yes } from '../../api/conditions.ts';
import type { HostedControlPlane } from '../../api/hosted-control-plane.ts';
import { isRecord, parseJson } from '../../kube/json.ts';
import { findPlatform } from '../../platforms/platforms.ts';
import type { Context } from '../context.ts';
import { isRolloutPending } from '../hosted-control-plane/state.ts';
import { isTakenOver } from '../hold.ts';

const fipsCondition = 'FIPSMode';

/** The minor version of the Go that built the API server. */
async function goVersion({ guests, signal }: Context, namespace = ''): Promise<number | undefined> {
  const text = await guests
    .get(namespace)
    ?.client.request({ path: '/version', signal })
    .catch(() => undefined);
  const reply = parseJson(text ?? '');
  return Number(isRecord(reply) && /^go1\.(\d+)/.exec(String(reply['goVersion']))?.[1]) || undefined;
}

export async function checkFips(context: Context, object: HostedControlPlane): Promise<Verdict> {
  const { metadata, spec } = object;
  const go =
    isTakenOver(context, object) &&
    !isRolloutPending(object) &&
    (await goVersion(context, metadata.namespace));
  if (!go)
    return unknown(fipsCondition, 'WaitingForAvailable', 'Waiting for the control plane to be rolled out');
  if (go < 24)
    return no(
      fipsCondition,
      'UnsupportedRelease',
      `The API server was built with Go 1.${go}, which has no FIPS 140 mode. Use Kubernetes 1.33 or newer.`,
    );
  const provider = spec.controlPlane?.images?.['hypershift']
    ? "log whether their image has OpenSSL's FIPS provider"
    : context.hasFipsProvider
      ? "run on OpenSSL's FIPS provider"
      : "are NOT on OpenSSL's FIPS provider, which their image lacks";
  const kernel = findPlatform(spec.platform.type)?.sharedKernel
    ? "Nodes share the host's kernel, so fips=1 is NOT set."
    : "Nodes from a pool's user data are told to boot with fips=1, which is not verified.";
  const sentences = [
    `Kubernetes (Go 1.${go}) runs with GODEBUG=fips140=on. etcd, CoreDNS and containerd are given it too, and honour it if built with Go 1.24 or newer.`,
    `HyperShift's programs use only approved TLS algorithms, and ${provider}.`,
    kernel,
    'The operator itself and HAProxy are NOT in FIPS mode. This is no certification.',
  ];
  return yes(fipsCondition, 'AsExpected', sentences.join(' '));
}
