import type { Controller, Result } from '../../kube/controller.ts';
import { certificateSigningRequests } from '../../kube/resources.ts';
import { readSigningRequest } from '../../pki/signing-request.ts';
import { allMachines } from '../all-machines.ts';
import type { Context } from '../context.ts';
import { controllerOf } from '../controller-of.ts';
import { controlPlaneIn } from '../lookup.ts';
import { judgeServingRequest } from './serving-request.ts';

// A tenant can make requests without end, and parsing them takes the one thread that all clusters share.
const requestsPerTurn = 20;

/** Approves or denies kubelets' serving certificates. Its key is the control-plane namespace. */
export function servingCertificateController(context: Context): Controller {
  const controller = controllerOf(context, {
    name: 'serving-certificates',
    workers: 256,
    restMs: 500,
    reconcile: (namespace, current) => reconcile(current, namespace),
  });
  context.guests.on('servingRequests', (namespace) => controller.enqueue(namespace));
  context.guests.on('nodes', (namespace) => controller.enqueue(namespace));
  context.caches.machines.onChange(({ metadata }) => controller.enqueue(metadata.namespace ?? ''));
  context.clusterApi.on('change', ({ metadata }) => controller.enqueue(metadata.namespace ?? ''));
  return controller;
}

async function reconcile(context: Context, namespace: string): Promise<Result> {
  const { caches, guests, log, signal } = context;
  const controlPlane = controlPlaneIn(caches, namespace);
  const guest = guests.withNodes(namespace);
  if (!controlPlane || !guest) return undefined;
  const machineNetwork = (controlPlane.spec.networking.machineNetwork ?? []).map(({ cidr }) => cidr);

  // Each decision is a change, and so brings another turn. The newest go first,
  // so that requests which can never be decided do not stand in the way for ever.
  const pending = guest.servingRequests.list().filter((each) => each.spec.request);
  for (const { metadata, spec } of pending.slice(-requestsPerTurn)) {
    const request = await readSigningRequest(Buffer.from(spec.request, 'base64').toString());
    const judgement = judgeServingRequest(spec, request, {
      machines: await allMachines(context, controlPlane),
      nodes: guest.nodes.list(),
      machineNetwork,
      adopted: controlPlane.spec.adoption !== undefined,
    });
    if (judgement.decision === 'wait') continue;

    const type = judgement.decision === 'approve' ? 'Approved' : 'Denied';
    const patch = {
      // The version ties the decision to the request that was judged, not to a later one of the same name.
      metadata: { resourceVersion: metadata.resourceVersion },
      status: {
        conditions: [{ type, status: 'True', reason: `HyperShift${type}`, message: judgement.reason }],
      },
    };
    guest.servingRequests.observe(
      await guest.client.patch(certificateSigningRequests, metadata, patch, {
        subresource: 'approval',
        signal,
      }),
    );
    log.info(
      { guest: namespace, request: metadata.name, user: spec.username, ...judgement },
      'serving certificate',
    );
  }
  return undefined;
}
