import semver from 'semver';
import type { Release } from './releases.ts';

/** Why a control plane cannot go from one release to another, if it cannot. */
export function upgradeProblem(from: Release, to: Release): string | undefined {
  if (semver.lt(to.version, from.version)) {
    return `the control plane runs ${from.name}, and an older release may not read its data. Set it back.`;
  }
  if (semver.minor(to.version) > semver.minor(from.version) + 1) {
    return `the control plane runs ${from.name}, and Kubernetes upgrades one minor version at a time.`;
  }
  return undefined;
}

/** Why nodes of one release cannot join a control plane of another, if they cannot. */
export function skewProblem(nodes: Release, controlPlane: Release): string | undefined {
  return semver.minor(nodes.version) > semver.minor(controlPlane.version)
    ? `nodes cannot be newer than their control plane, which runs ${controlPlane.name}.`
    : undefined;
}
