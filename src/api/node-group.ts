import type * as z from 'zod';
import { type KubeObject, resource } from '../kube/resources.ts';
import { flag, integer, object, options, text, textMap, texts } from './fields.ts';
import { timestamp } from './formats.ts';
import { taints } from './node-pool.ts';
import { apiVersion } from './version.ts';

export const nodeGroupSpec = object('What the autoscaler may know of a pool.', {
  min: integer('The fewest nodes.', 0),
  max: integer('The most nodes.', 1),
  replicas: integer('The number that the operator keeps now.', 0),
  revision: text('The revision that new machines boot with.'),
  updating: flag('Whether a rollout is under way, during which the pool does not shrink.'),
  held: flag('Whether the pool is paused, invalid or being deleted, and so follows no decision.'),
  labels: textMap('Labels that every node gets.'),
  taints,
});

export const nodeGroupStatus = options("The autoscaler's decisions, and what it remembers.", {
  replicas: integer('The number of nodes that it wants.', 0),
  surplus: texts('The Machines that are to go when the pool shrinks.'),
  template: object('A node of the pool as last seen, by which it is grown from zero.', {
    revision: text('The revision that the node ran.'),
    labels: textMap('Its labels, but for those from the pool.'),
    room: textMap('What its DaemonSets left of each resource.'),
  }),
  lastScaleUpTime: timestamp('When it last added a node.'),
  lastScaleDownTime: timestamp('When it last removed one.'),
  lastFailureTime: timestamp('When it last gave up on a machine that did not join.'),
});

export interface NodeGroup extends KubeObject {
  spec: z.output<typeof nodeGroupSpec>;
  status?: z.output<typeof nodeGroupStatus>;
}

export const nodeGroups = resource<NodeGroup>(apiVersion, 'NodeGroup', 'nodegroups');

export function withinBounds(count: number, { min, max }: { min: number; max: number }): number {
  return Math.min(Math.max(count, min), max);
}
