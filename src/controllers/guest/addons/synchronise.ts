// One pass over a hosted cluster's add-ons: record, apply, prune.
import * as z from 'zod';
import type { Manifest } from '../../../guest/manifests.ts';
import { keyOf } from '../../../kube/keys.ts';
import type { Logger } from '../../../kube/log.ts';
import { crds, isKind, type KubeObject } from '../../../kube/resources.ts';
import { Attempts } from '../attempts.ts';
import type { KeptKind } from '../kept-kind.ts';
import type { KeptKinds } from '../kept-kinds.ts';
import { identityOf } from './inventory.ts';

interface Pass {
  kinds: KeptKinds;
  manifests: Manifest[];
  inventory: KubeObject[];
  record: (inventory: KubeObject[]) => Promise<void>;
  /** What other controllers keep in the hosted cluster. */
  reserved: KubeObject[];
  log: Logger;
  signal: AbortSignal;
}

export interface Outcome {
  failures: string[];
  /** Kinds whose CRD is among the manifests, and that the cluster does not serve yet. */
  unserved: string[];
  /** Objects that have left the manifests, and that we do not delete. */
  spared: string[];
}

interface Target {
  object: KubeObject;
  /** Undefined if the kind could not be looked up. */
  kept?: KeptKind;
  origin?: string;
}

/** Deleting one of these deletes what users have put into it. */
const holdData = ['Namespace', 'CustomResourceDefinition', 'PersistentVolume', 'PersistentVolumeClaim'];
/** Others need the first two. A webhook that came before its server would refuse that server's objects. */
const ranks = new Map([
  ['Namespace', -1],
  ['CustomResourceDefinition', -1],
  ['MutatingWebhookConfiguration', 1],
  ['ValidatingWebhookConfiguration', 1],
]);

export async function synchronise(pass: Pass): Promise<Outcome> {
  const { log, signal } = pass;
  const attempts = new Attempts(log, signal);
  const { wanted, unserved } = await wantedObjects(pass, attempts);
  const leaving = await leavingObjects(pass, wanted, attempts);
  // Before anything is applied, so that a crash loses track of nothing.
  await pass.record([...wanted, ...leaving].map(({ object }) => object));

  for (const target of wanted) {
    const { object, kept } = target;
    await attempts.run(`apply ${describe(target)}`, object, () => kept.keep(object, signal));
  }
  const outcome: Outcome = { failures: attempts.failures, unserved, spared: [] };
  // What is leaving may be the only thing that works until its successor is in.
  if (attempts.failures.length + unserved.length > 0) return outcome;
  for (const target of leaving.toReversed()) {
    const { object, kept } = target;
    if (holdData.includes(object.kind)) outcome.spared.push(describe(target));
    else await attempts.run(`remove ${describe(target)}`, object, async () => kept?.remove(object, signal));
  }
  return outcome;
}

/** In the order in which to apply them. Of two manifests for one object, the later wins. */
async function wantedObjects(
  { kinds, manifests, reserved, signal }: Pass,
  attempts: Attempts,
): Promise<{ wanted: Required<Target>[]; unserved: string[] }> {
  const taken = new Set(reserved.map(identityOf));
  const wanted = new Map<string, Required<Target>>();
  const unserved = new Set<string>();
  for (const manifest of manifests) {
    const what = `apply ${describe(manifest)}`;
    const { apiVersion, kind } = manifest.object;
    await attempts.run(what, manifest.object, async () => {
      const kept = await kinds.find(manifest.object, signal);
      if (kept) {
        const object = scoped(manifest.object, kept.resource.namespaced);
        if (taken.has(identityOf(object))) attempts.fail(what, 'the operator keeps that object itself');
        else wanted.set(identityOf(object), { ...manifest, object, kept });
      } else if (manifests.some(({ object }) => defines(object, manifest.object))) unserved.add(kind);
      else attempts.fail(what, `there is no such kind in ${apiVersion}`);
    });
  }
  const rank = ({ object }: Target): number => ranks.get(object.kind) ?? 0;
  return { wanted: [...wanted.values()].toSorted((a, b) => rank(a) - rank(b)), unserved: [...unserved] };
}

const definition = z.object({
  spec: z.object({
    group: z.string(),
    names: z.object({ kind: z.string() }),
    versions: z.array(z.object({ name: z.string() })),
  }),
});

function defines(crd: KubeObject, { apiVersion, kind }: KubeObject): boolean {
  const spec = isKind(crds, crd) ? definition.safeParse(crd).data?.spec : undefined;
  return (
    spec?.names.kind === kind && spec.versions.some(({ name }) => `${spec.group}/${name}` === apiVersion)
  );
}

function scoped(object: KubeObject, namespaced: boolean): KubeObject {
  const namespace = namespaced ? (object.metadata.namespace ?? 'default') : undefined;
  if (namespace === object.metadata.namespace) return object;
  return { ...object, metadata: { ...object.metadata, namespace } };
}

/** What the inventory has and the manifests lack, unless it is known to be gone or to have lost our label. */
async function leavingObjects(
  { kinds, inventory, reserved, signal }: Pass,
  wanted: Target[],
  attempts: Attempts,
): Promise<Target[]> {
  const staying = new Set([...wanted.map(({ object }) => object), ...reserved].map(identityOf));
  const leaving: Target[] = [];
  for (const entry of inventory.filter((each) => !staying.has(identityOf(each)))) {
    const found = await attempts.run(`look up ${describe({ object: entry })}`, entry, async () => {
      const kept = await kinds.findInAnyVersion(entry, signal);
      const object = kept?.find(entry.metadata);
      return object ? [{ object, kept }] : [];
    });
    leaving.push(...(found ?? [{ object: entry }]));
  }
  return leaving;
}

function describe({ object: { kind, metadata }, origin }: Target): string {
  return `${kind} ${keyOf(metadata)}${origin ? ` (${origin})` : ''}`;
}
