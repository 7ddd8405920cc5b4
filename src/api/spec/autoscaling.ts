import * as z from 'zod';
import { choice, integer, list, options, texts, withRules } from '../fields.ts';
import { duration } from '../formats.ts';

const day = 86_400;

export const autoscaling = withRules(
  options('How the autoscaler treats all node pools that have autoScaling.', {
    scaling: choice('Whether nodes are also removed.', ['ScaleUpOnly', 'ScaleUpAndScaleDown']).default(
      'ScaleUpAndScaleDown',
    ),
    maxNodesTotal: integer('The most nodes that it grows the cluster to.', 0),
    maxPodGracePeriod: integer('How many seconds pods get to end when their node is removed.', 0),
    maxNodeProvisionTime: duration('How long it waits for a new node.'),
    podPriorityThreshold: integer('Pods of a lower priority never cause a new node.'),
    expanders: list(
      'How it chooses the pool to grow. Each breaks the ties of the one before.',
      z.enum(['LeastWaste', 'Priority', 'Random']),
      3,
    ).min(1),
    balancingIgnoredLabels: texts('Node labels to disregard when judging whether two pools are alike.'),
    maxFreeDifferenceRatioPercent: integer('How far the free resources of alike pools may differ.', 0, 100),
    scaleDown: options('When nodes are removed.', {
      delayAfterAddSeconds: integer('The pause after a node was added.', 0, day),
      delayAfterDeleteSeconds: integer('The pause after a node was removed.', 0, day),
      delayAfterFailureSeconds: integer('The pause after a machine failed to join.', 0, day),
      unneededDurationSeconds: integer('How long a node must have been unneeded.', 0, day),
      utilizationThresholdPercent: integer('The share of requested resources below which it is.', 0, 100),
    }),
  }),
  {
    rule: "self.scaling != 'ScaleUpOnly' || !has(self.scaleDown)",
    message: 'scaleDown is not allowed when scaling is ScaleUpOnly',
  },
);
