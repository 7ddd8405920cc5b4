import * as z from 'zod';
import { immutable, list, options, withRules } from '../fields.ts';

const capability = z.enum([
  'ImageRegistry',
  'openshift-samples',
  'Insights',
  'baremetal',
  'Console',
  'NodeTuning',
  'Ingress',
]);

export const capabilities = withRules(
  options('Optional parts of an OpenShift release.', {
    enabled: immutable(list('The parts to add to the default set.', capability, 25)),
    disabled: immutable(list('The parts to leave out.', capability, 25)),
  }),
  {
    rule: '!has(self.enabled) || !has(self.disabled) || self.enabled.all(name, !(name in self.disabled))',
    message: 'a capability cannot be both enabled and disabled',
  },
  {
    rule: "!has(self.disabled) || !('Ingress' in self.disabled) || 'Console' in self.disabled",
    message: 'Ingress can be disabled only together with Console',
  },
);
