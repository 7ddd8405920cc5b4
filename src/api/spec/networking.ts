import * as z from 'zod';
import {
  choice,
  immutable,
  integer,
  list,
  object,
  optionalChoice,
  options,
  setOnce,
  text,
  withRules,
} from '../fields.ts';
import { port } from '../formats.ts';
import {
  endpointAccessTypes,
  defaultClusterNetwork,
  defaultServiceNetwork,
  networkTypes,
} from '../values.ts';

export const defaultAdvertiseAddress = { IPv4: '172.20.0.1', IPv6: 'fd00::1' };
export const defaultHostPrefix = { IPv4: 24, IPv6: 64 };

const cidr = text('An address range, such as 10.0.0.0/16.').max(64);
const hostPrefix = integer(
  "The prefix length of each node's share of the range. In effect 24, or 64 for IPv6.",
  0,
  128,
);

export const networking = withRules(
  object('The address ranges of the hosted cluster, which must not overlap, and its pod network.', {
    clusterNetwork: immutable(
      list(
        'The ranges for pods. The first is of the same IP family as the first for Services. With Builtin or allocateNodeCIDRs, a second is of the other family.',
        z.object({ cidr, hostPrefix: hostPrefix.optional() }),
        2,
      )
        .min(1)
        .default([{ cidr: defaultClusterNetwork }]),
    ),
    serviceNetwork: immutable(
      list('The ranges for Services, one per IP family. The first is their default.', z.object({ cidr }), 2)
        .min(1)
        .default([{ cidr: defaultServiceNetwork }]),
    ),
    machineNetwork: setOnce(
      list('The ranges that nodes have their addresses in.', z.object({ cidr }), 2),
    ).optional(),
    networkType: choice(
      'The pod network. Builtin is a bridge on each node with VXLAN between them. Any other comes from the release or from addons.',
      networkTypes,
    ).default('Builtin'),
    apiServer: options('How the API server is reached.', {
      advertiseAddress: immutable(
        text(
          'The address behind the kubernetes Service, on which every node runs a proxy. In effect 172.20.0.1, or fd00::1 if the first range for Services is IPv6.',
        ).max(64),
      ),
      port: immutable(port('The port on the advertised address. In effect 6443.')),
      allowedCIDRBlocks: list(
        'The only ranges that may connect to a LoadBalancer or a Route. Empty allows all.',
        cidr,
        500,
      ),
    }).optional(),
    endpointAccess: immutable(
      optionalChoice(
        'Whether the control plane is reached from anywhere, through an internal load balancer, or both. In effect spec.platform.aws.endpointAccess, or Public.',
        endpointAccessTypes,
      ),
    ),
    allocateNodeCIDRs: immutable(
      optionalChoice('Whether the controller manager gives each node a pod range, for networkType Other.', [
        'Enabled',
        'Disabled',
      ]),
    ),
  }),
  {
    rule: "!has(self.allocateNodeCIDRs) || self.allocateNodeCIDRs != 'Enabled' || self.networkType == 'Other'",
    message: 'allocateNodeCIDRs can be Enabled only when networkType is Other',
  },
);
