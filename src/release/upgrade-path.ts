import semver from 'semver';
import type { Release } from './releases.ts';

export type Versioned = Pick<Release, 'name' | 'version'>;

/**
 * Why a control plane cannot go from one release to another, if it cannot. `completed` is the last release
 * that ran in full: in the middle of an upgrade, some components are still on it.
 */
export function upgradeProblem(from: Versioned, to: Versioned, completed = from): string | undefined {
  if (semver.lt(to.version, from.version)) {
    return `the control plane runs ${described(from)}, and an older release may not read its data. Set it back.`;
  }
  const behind = [from, completed].find(
    ({ version }) => semver.minor(to.version) > semver.minor(version) + 1,
  );
  return (
    behind &&
    `the control plane runs ${described(behind)}, and Kubernetes upgrades one minor version at a time.`
  );
}

export function isTooOld(kubelet: string, apiServer: string): boolean {
  return semver.minor(apiServer) - semver.minor(kubelet) > 3;
}

/** Why nodes of one release cannot join a control plane of another, if they cannot. */
export function skewProblem(nodes: Versioned, controlPlane: Versioned): string | undefined {
  const runs = `their control plane, which runs ${described(controlPlane)}.`;
  if (isTooOld(nodes.version, controlPlane.version))
    return `nodes cannot be more than three minor versions older than ${runs}`;
  return semver.minor(nodes.version) > semver.minor(controlPlane.version)
    ? `nodes cannot be newer than ${runs}`
    : undefined;
}

function described({ name, version }: Versioned): string {
  return name.endsWith(`:${version}`) ? name : `${name} (${version})`;
}
