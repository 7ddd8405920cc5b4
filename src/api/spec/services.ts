import * as z from 'zod';
import { blockFor, celHas, choice, list, object, options, type Rule, text, withRules } from '../fields.ts';
import { dnsName, port } from '../formats.ts';

export const requiredServices = ['APIServer', 'Konnectivity', 'Ignition'] as const;

function hostnameOnlyWith(type: string, block: string): Rule {
  return {
    rule: `self.type == '${type}' || !(${celHas('self', `${block}.hostname`)}) || self.${block}.hostname == ''`,
    message: `${block} is allowed only when type is ${type}`,
  };
}

const strategy = withRules(
  object('How the service is reached from outside the management cluster.', {
    type: choice('The way to publish it.', ['LoadBalancer', 'NodePort', 'Route', 'None', 'S3']),
    nodePort: object("A port on the management cluster's nodes.", {
      address: text('The host name or IP address at which clients reach those nodes.').min(1).max(253),
      port: port('The node port. If unset or 0, a free one is chosen and kept.', 0).optional(),
    }).optional(),
    loadBalancer: options('A Service of type LoadBalancer.', {
      hostname: dnsName("The name that clients use. Unset means the load balancer's own address."),
    }).optional(),
    route: options('A host name on a router that picks its back end by SNI.', {
      hostname: dnsName('The name that clients use.'),
    }).optional(),
  }),
  blockFor('type', 'NodePort', 'nodePort'),
  hostnameOnlyWith('LoadBalancer', 'loadBalancer'),
  hostnameOnlyWith('Route', 'route'),
);

export const services = withRules(
  list(
    'How each service of the control plane is published.',
    z.object({
      service: choice('The service. OIDC and OVNSbDb are accepted for the sake of old manifests.', [
        ...requiredServices,
        'OAuthServer',
        'OIDC',
        'OVNSbDb',
      ]),
      servicePublishingStrategy: strategy,
    }),
    6,
  ),
  {
    rule: requiredServices.map((name) => `self.exists(s, s.service == '${name}')`).join(' && '),
    message: `must have an entry for each of ${requiredServices.join(', ')}`,
  },
  {
    rule: 'self.all(a, self.exists_one(b, a.service == b.service))',
    message: 'must not list a service twice',
  },
);
