// A load balancer is an address that the router sends to a node, where kube-proxy does the balancing.
import { Controller } from '../../kube/controller.ts';
import { Informer } from '../../kube/informer.ts';
import { keyOf, refOf } from '../../kube/keys.ts';
import { endpointSlices, services, type Service } from '../../kube/resources.ts';
import { serviceNameLabel } from '../../kube/well-known-labels.ts';
import { nextFreeAddress } from '../network/address-plan.ts';
import { managementNodes, maxNodes } from '../topology.ts';
import type { Daemon } from './context.ts';

function addressOf(service: Service): string | undefined {
  return service.status?.loadBalancer?.ingress?.[0]?.ip;
}

export async function provideLoadBalancers({ client, router, log, signal }: Daemon): Promise<void> {
  const known = new Informer(client, services, { log, signal });
  const slices = new Informer(client, endpointSlices, { log, signal });
  const nodes = managementNodes(router.plan, maxNodes);
  const routes = new Map<string, { address: string; node: string | undefined }>();
  let lastAddress: string | undefined;

  /** With the `Local` traffic policy, only a node that has one of the Service's pods will answer. */
  function entryNode({ metadata, spec }: Service): string | undefined {
    if (spec?.externalTrafficPolicy !== 'Local') return nodes[0]?.address;
    const serving = slices
      .list(metadata.namespace)
      .filter((slice) => slice.metadata.labels?.[serviceNameLabel] === metadata.name)
      .flatMap((slice) => slice.endpoints ?? [])
      .filter((endpoint) => endpoint.conditions?.ready !== false);
    return nodes.find(({ name }) => serving.some(({ nodeName }) => nodeName === name))?.address;
  }

  async function allocate(service: Service): Promise<string> {
    const routed = [...routes.values()].map(({ address }) => address);
    const used = [...routed, ...known.list().flatMap((other) => addressOf(other) ?? [])];
    const ip = (lastAddress = nextFreeAddress(router.plan.loadBalancers, used, lastAddress));
    const status = { loadBalancer: { ingress: [{ ip }] } };
    known.observe(await client.patch(services, service.metadata, { status }, { subresource: 'status' }));
    return ip;
  }

  async function reconcile(key: string): Promise<undefined> {
    const service = known.get(refOf(key));
    const isOurs = service?.spec?.type === 'LoadBalancer' && !service.spec.loadBalancerClass;
    const wanted = isOurs
      ? { address: addressOf(service) ?? (await allocate(service)), node: entryNode(service) }
      : undefined;
    const current = routes.get(key);
    if (current?.address === wanted?.address && current?.node === wanted?.node) return;
    if (current && current.address !== wanted?.address)
      await router.routeLoadBalancer(current.address, undefined);
    routes.delete(key);
    if (!wanted || !router.plan.loadBalancers.addresses.includes(wanted.address)) return;
    await router.routeLoadBalancer(wanted.address, wanted.node);
    routes.set(key, wanted);
  }

  // One worker, so that two Services cannot be given the same address.
  const controller = new Controller({ name: 'load-balancers', log, workers: 1, reconcile });
  await known.waitForSync(signal);
  known.onChange((service) => controller.enqueue(keyOf(service.metadata)));
  slices.onChange(({ metadata: { namespace, labels } }) => {
    const name = labels?.[serviceNameLabel];
    if (name) controller.enqueue(keyOf({ namespace, name }));
  });
  await controller.run(signal);
}
