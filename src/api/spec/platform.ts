import * as z from 'zod';
import {
  choice,
  freeForm,
  immutable,
  list,
  object,
  options,
  type Rule,
  text,
  textMap,
  texts,
  withRules,
} from '../fields.ts';
import { awsCluster, awsPool } from './aws.ts';
import { ibmCloudCluster, ibmCloudPool } from './ibm-cloud.ts';

const type = immutable(
  choice('Where machines come from. Local is the sandbox; with None, you boot them yourself.', [
    'AWS',
    'Azure',
    'IBMCloud',
    'KubeVirt',
    'Agent',
    'PowerVS',
    'None',
    'Local',
  ]),
);

const sharedBlocks = {
  azure: freeForm('Settings for type Azure, stored unchecked.').optional(),
  kubevirt: freeForm('Settings for type KubeVirt, stored unchecked.').optional(),
  powervs: freeForm('Settings for type PowerVS, stored unchecked.').optional(),
};

const awsNeedsItsBlock: Rule = {
  rule: "self.type != 'AWS' || has(self.aws)",
  message: 'aws is required when type is AWS',
};

export const clusterPlatform = withRules(
  object('The infrastructure that the nodes run on.', {
    type,
    aws: awsCluster.optional(),
    ibmcloud: ibmCloudCluster.optional(),
    agent: object('Settings for type Agent.', {
      agentNamespace: text('The namespace that holds the Agents.'),
    }).optional(),
    ...sharedBlocks,
  }),
  awsNeedsItsBlock,
);

export const poolPlatform = withRules(
  object("The infrastructure that the machines run on. Its type must be the cluster's.", {
    type,
    aws: awsPool.optional(),
    ibmcloud: ibmCloudPool.optional(),
    agent: options('Settings for type Agent.', {
      agentLabelSelector: options('Selects the Agents that the pool may use.', {
        matchLabels: textMap('Labels that an Agent must have.'),
        matchExpressions: list(
          'Requirements that its labels must meet.',
          z.object({
            key: text('The key of the label.'),
            operator: text('In, NotIn, Exists or DoesNotExist.'),
            values: texts('The values, for In and NotIn.').optional(),
          }),
        ),
      }),
    }).optional(),
    ...sharedBlocks,
  }),
  awsNeedsItsBlock,
);
