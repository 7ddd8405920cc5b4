import { type Machine, machines } from '../../api/machine.ts';
import { annotations, controlPlaneNamespace, drainFinalizer, finalizer } from '../../api/names.ts';
import { nodeGroups } from '../../api/node-group.ts';
import { type Contents, machineryKinds } from '../../backup/contents.ts';
import { discardDetached } from '../../backup/detach.ts';
import { tolerating } from '../../kube/errors.ts';
import { isKind } from '../../kube/resources.ts';
import type { Management } from '../management-cluster.ts';

// Gives a management cluster the objects that stand for machines which are running already.

export async function putMachinery(management: Management, { cluster, machinery }: Contents): Promise<void> {
  const { client, signal } = management;
  const namespace = controlPlaneNamespace(cluster.metadata);
  await putMachines(
    management,
    namespace,
    machinery.filter((each): each is Machine => isKind(machines, each)),
  );

  const kinds = machineryKinds(cluster).filter((kind) => kind !== machines);
  await discardDetached(client, kinds, namespace, signal);
  const newUIDs = new Map<string | undefined, string | undefined>();
  for (const kind of kinds) {
    for (const { status, ...object } of machinery.filter((each) => isKind(kind, each))) {
      const { uid, ownerReferences: owners = [], ...metadata } = object.metadata;
      // The garbage collector would delete an object whose owner it cannot find.
      const ownerReferences = owners.flatMap((owner) => {
        const current = newUIDs.get(owner.uid);
        return current ? { ...owner, uid: current } : [];
      });
      const made = await client.create(
        kind,
        { ...object, metadata: { ...metadata, ownerReferences } },
        { signal },
      );
      newUIDs.set(uid, made.metadata.uid);
      // Cluster API works its status out again.
      if (status && kind === nodeGroups)
        await client.patch(kind, metadata, { status }, { subresource: 'status', signal });
    }
  }
}

async function putMachines(
  { client, signal }: Management,
  namespace: string,
  wanted: Machine[],
): Promise<void> {
  const present = new Map(
    (await client.list(machines, { namespace, signal })).map((each) => [each.metadata.name, each]),
  );
  for (const { status, ...machine } of wanted) {
    const { name, labels: marks, annotations: notes } = machine.metadata;
    const metadata = {
      namespace,
      name,
      labels: marks,
      // Until it has its provider ID, a provider would make a second machine for it.
      annotations: { ...notes, [annotations.detached]: 'true' },
      finalizers: [finalizer, drainFinalizer],
    };
    if (!present.delete(name)) await client.create(machines, { ...machine, metadata }, { signal });
    const facts = {
      providerID: status?.providerID,
      addresses: status?.addresses,
      stage: status?.stage,
      version: status?.version,
    };
    await client.patch(machines, metadata, { status: facts }, { subresource: 'status', signal });
  }
  // The cluster was here before, and gave these up while it was away.
  for (const { metadata } of present.values()) {
    await tolerating(
      404,
      client.patch(
        machines,
        metadata,
        { metadata: { annotations: { [annotations.detached]: null } } },
        { signal },
      ),
    );
    await client.delete(machines, metadata, { uid: metadata.uid, signal });
  }
}
