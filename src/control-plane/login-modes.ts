// Which ways to log in a control plane has.
import { randomInt } from 'node:crypto';
import type { ControlPlaneState } from '../api/control-plane-state.ts';
import { providerEntries, wantsOAuth, type LoginSpec } from '../api/login-providers.ts';
import { exposureOf, isPrivate, servicesOf, strategyOf, type PublishingSpec } from '../api/publishing.ts';
import { routedBy } from './publishing.ts';

type Spec = LoginSpec & PublishingSpec;

export const kubeadminPassword = { secret: 'kubeadmin-password', key: 'password' };

/** It does not wait for a load balancer's address, whose arrival would then restart the API server. */
export function runsOAuth(spec: Spec, { router }: ControlPlaneState): boolean {
  const service = 'OAuthServer';
  if (!wantsOAuth(spec) || !servicesOf(spec).includes(service)) return false;
  const exposure = exposureOf(spec, service);
  if (exposure === 'NodePort') return Boolean(strategyOf(spec, service)?.nodePort?.address);
  return exposure === 'LoadBalancer' || isPrivate(spec) || routedBy(spec, router).includes(service);
}

/** A provider that is wrong counts too: a mistake must not bring back an administrator. */
export function hasKubeadmin(spec: Spec, state: ControlPlaneState): boolean {
  return runsOAuth(spec, state) && providerEntries(spec).length === 0;
}

/** Four groups of five, without the characters that look alike: 116 bits. */
export function generateKubeadminPassword(): string {
  const alphabet = 'abcdefghijkmnopqrstuvwxyzABCDEFGHJKLMNPQRSTUVWXYZ23456789';
  const five = (): string => Array.from({ length: 5 }, () => alphabet[randomInt(alphabet.length)]).join('');
  return Array.from({ length: 4 }, five).join('-');
}
