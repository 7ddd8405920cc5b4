import { z } from 'zod';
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
import { defaultClusterNetwork, defaultServiceNetwork, networkTypes } from '../values.ts';

export const defaultAdvertiseAddress = '172.20.0.1';
export const defaultHostPrefix = 24;

const cidr = text('An address range, such as 10.0.0.0/16.').max(64);
const hostPrefix = integer("The prefix length of each node's share of the range. In effect 24.", 0, 128);

export const networking = withRules(
  object('The address ranges of the hosted cluster, which must not overlap, and its pod network.', {
    clusterNetwork: immutable(
      list(
        'The ranges for pods, one per IP family.',
        z.object({ cidr, hostPrefix: hostPrefix.optional() }),
        2,
      )
        .min(1)
        .default([{ cidr: defaultClusterNetwork }]),
    ),
    serviceNetwork: immutable(
      list('The ranges for Services, one per IP family.', z.object({ cidr }), 2)
        .min(1)
        .default([{ cidr: defaultServiceNetwork }]),
    ),
    machineNetwork: setOnce(
      list('The ranges that nodes have their addresses in, one per IP family.', z.object({ cidr }), 2),
    ).optional(),
    networkType: choice(
      'The pod network. Builtin is a bridge on each node with VXLAN between them. With Other, you install one.',
      networkTypes,
    ).default('Builtin'),
    apiServer: options('How the API server is reached.', {
      advertiseAddress: immutable(
        text(
          'The address behind the kubernetes Service, on which every node runs a proxy. In effect 172.20.0.1.',
        ).max(64),
      ),
      port: immutable(port('The port on the advertised address. In effect 6443.')),
      allowedCIDRBlocks: list('The only ranges that may connect. Empty allows all.', cidr, 500),
    }).optional(),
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
