// The answers to the API server's two callers. The mutating webhook applies every rule and pins. The ImagePolicyWebhook
// plug-in runs after all webhooks, cannot be removed, and applies the HostedCluster's rules to the pod as it is stored.
import { setImmediate } from 'node:timers/promises';
import type { Logger } from 'pino';
import * as z from 'zod';
import type { VerifierConfig } from '../../control-plane/image-policy-config.ts';
import type { Client } from '../../kube/client.ts';
import { messageOf } from '../../kube/errors.ts';
import type { Keychain } from '../../oci/credentials.ts';
import { fixedRules, hostedRules, workloadKeychains } from './rule-sets.ts';
import type { Access, RuleSet, Verifier } from './verifier.ts';
import { workloadOf, type AdmissionRequest, type Slot, type Workload } from './workloads.ts';

const maxImages = 64;
const imagesAtOnce = 4;
const reasonsShown = 5;
// What the webhook took from memory must still be there for the plug-in, which may be unable to fetch it.
const maxAgeMs = { webhook: 5 * 60_000, plugin: 6 * 60_000 };

// The same goes for the digest that a tag named.
const tagMaxAgeMs = 30_000;

export interface Admission {
  config: VerifierConfig;
  verifier: Verifier;
  client: Client;
  /** The cluster's pull secret. */
  clusterKeychain(): Promise<Keychain>;
  log: Logger;
}

// Its annotations are left unread: whoever writes the pod chooses them.
export const imageReview = z.object({
  spec: z.object({
    containers: z.array(z.object({ image: z.string().default('') })).default([]),
    namespace: z.string().max(63).optional(),
  }),
});

type Verdict = { runAs: string } | { reason: string };
/** By image. System images have none. */
type Verdicts = Map<string, Verdict>;

export async function reviewImages(
  admission: Admission,
  { spec }: z.output<typeof imageReview>,
  signal: AbortSignal,
): Promise<object> {
  const access = {
    signal,
    maxAgeMs: maxAgeMs.plugin,
    tagMaxAgeMs,
    keychains: async () => [await admission.clusterKeychain()],
  };
  const images = spec.containers.map(({ image }) => image);
  const verdicts = await judgeAll(admission, images, async () => fixedRules(admission.config), access);
  for (const [image, verdict] of verdicts) {
    if ('runAs' in verdict && verdict.runAs !== image)
      verdicts.set(image, {
        reason: `a tag can be moved, and no webhook pinned this one. Write ${verdict.runAs}`,
      });
  }
  const reason = denial(verdicts);
  if (reason) admission.log.info({ namespace: spec.namespace }, reason);
  return {
    apiVersion: 'imagepolicy.k8s.io/v1alpha1',
    kind: 'ImageReview',
    status: { allowed: !reason, reason },
  };
}

export async function admit(
  admission: Admission,
  request: AdmissionRequest,
  signal: AbortSignal,
): Promise<object> {
  const response = await decide(admission, request, signal).catch((error: unknown) => {
    admission.log.info(
      { namespace: request.namespace, resource: request.resource.resource },
      messageOf(error),
    );
    return { allowed: false, status: { code: 403, reason: 'Forbidden', message: messageOf(error) } };
  });
  return {
    apiVersion: 'admission.k8s.io/v1',
    kind: 'AdmissionReview',
    response: { uid: request.uid, ...response },
  };
}

async function decide(admission: Admission, request: AdmissionRequest, signal: AbortSignal): Promise<object> {
  const { client, config } = admission;
  const workload = workloadOf(request);
  const access: Access = {
    signal,
    maxAgeMs: maxAgeMs.webhook,
    keychains: once(async () => [
      ...(await workloadKeychains(client, workload, signal)),
      await admission.clusterKeychain(),
    ]),
  };
  const ruleSets = once(async () => {
    const sets = [...fixedRules(config), ...(await hostedRules(client, workload.namespace, signal))];
    if (sets.length > 0) return sets;
    throw new Error(`there is no ClusterImagePolicy, and no ImagePolicy in namespace ${workload.namespace}`);
  });

  // What an update leaves alone is not judged again, so a workload can still be scaled down or fixed.
  const changed = workload.slots.filter(({ isUnchanged }) => !isUnchanged);
  const verdicts = await judgeAll(admission, imagesIn(changed), ruleSets, access);
  const reason = denial(verdicts);
  if (reason) throw new Error(reason);

  const patch = [
    ...(workload.mayBeChanged ? patchOf(changed, verdicts) : []),
    ...(await prepareForPlugin(admission, workload, access)),
  ];
  const encoded = Buffer.from(JSON.stringify(patch)).toString('base64');
  return { allowed: true, ...(patch.length > 0 && { patchType: 'JSONPatch', patch: encoded }) };
}

/**
 * The plug-in judges all of a pod's images at every update, and is told of no pull secret. Judging them here first
 * leaves it the results. It would also hold a pod's finalizer for ever once an image no longer passes, so a pod that
 * has ended gives that image up for one that does.
 */
async function prepareForPlugin(admission: Admission, workload: Workload, access: Access): Promise<object[]> {
  const fixed = fixedRules(admission.config);
  if (!workload.isPod || fixed.length === 0) return [];
  const kept = workload.slots.filter(({ isUnchanged, isVolume }) => isUnchanged && !isVolume);
  const verdicts = await judgeAll(admission, imagesIn(kept), async () => fixed, access);
  return workload.isBeingReleased ? patchOf(kept, verdicts, admission.config.pauseImage) : [];
}

async function judgeAll(
  { config, verifier }: Admission,
  names: string[],
  ruleSets: () => Promise<RuleSet[]>,
  access: Access,
): Promise<Verdicts> {
  const images = [...new Set(names)].filter((name) => !config.systemImages.includes(name));
  const verdicts: Verdicts = new Map(
    images.map((image) => [image, { reason: `there are more than ${maxImages} images` }]),
  );
  if (images.length > maxImages) return verdicts;

  const queue = images.values();
  const work = async (): Promise<void> => {
    for (const image of queue) {
      try {
        // Matching thousands of rules takes a while, and the pod's probes must be answered meanwhile.
        await setImmediate(undefined, { signal: access.signal });
        verdicts.set(image, { runAs: await verifier.judge(image, await ruleSets(), access) });
      } catch (error) {
        verdicts.set(image, { reason: messageOf(error) });
      }
    }
  };
  await Promise.all(Array.from({ length: imagesAtOnce }, work));
  return verdicts;
}

function imagesIn(slots: Slot[]): string[] {
  return slots.map(({ image }) => image);
}

function patchOf(slots: Slot[], verdicts: Verdicts, standIn?: string): object[] {
  return slots.flatMap(({ path, image }) => {
    const verdict = verdicts.get(image);
    const value = verdict && ('runAs' in verdict ? verdict.runAs : standIn);
    return value && value !== image ? [{ op: 'replace', path, value }] : [];
  });
}

function denial(verdicts: Verdicts): string {
  return [...verdicts]
    .flatMap(([image, verdict]) =>
      'reason' in verdict
        ? [`image ${JSON.stringify(image.slice(0, 512))} is denied: ${verdict.reason.slice(0, 2000)}`]
        : [],
    )
    .slice(0, reasonsShown)
    .join('; ');
}

function once<T>(make: () => Promise<T>): () => Promise<T> {
  let made: Promise<T> | undefined;
  return () => (made ??= make());
}
