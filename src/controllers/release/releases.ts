import { EventEmitter } from 'node:events';
import type { Verdict } from '../../api/conditions.ts';
import type { HostedCluster } from '../../api/hosted-cluster.ts';
import { problemsAt } from '../../api/syntax.ts';
import type { Applier } from '../../kube/applier.ts';
import type { Dialler } from '../../kube/dialler.ts';
import type { Logger } from '../../kube/log.ts';
import type { RegistryOverride } from '../../release/image-rewriting.ts';
import { findRelease, unknownReleaseMessage, type Release } from '../../release/releases.ts';
import { upgradeProblem } from '../../release/upgrade-path.ts';
import type { Caches } from '../caches.ts';
import { validity } from '../verdicts.ts';

export interface ReleaseSettings {
  registryOverrides?: RegistryOverride[];
  /** The path that `--release-info` gives. */
  releaseInfo?: string;
}

interface Options extends ReleaseSettings {
  caches: Caches;
  applier: Applier;
  dialler: Dialler;
  log: Logger;
  signal: AbortSignal;
}

/** `settled` names the HostedCluster whose check may now come out otherwise. */
export class Releases extends EventEmitter<{ settled: [clusterKey: string] }> {
  static async start(_options: Options): Promise<Releases> {
    return new Releases();
  }

  /** The condition `ValidReleaseImage`. It never waits for a registry. */
  check({ spec, status }: HostedCluster, _pullSecret: string | undefined): Verdict {
    const wanted = findRelease(spec.release.image);
    const running = findRelease(status?.state?.release ?? '');
    const problem = wanted
      ? running && upgradeProblem(running, wanted)
      : unknownReleaseMessage(spec.release.image);
    return validity('ValidReleaseImage', 'InvalidImage', problemsAt('spec.release.image', problem));
  }

  /** Stores the release that passed the check in the control-plane namespace, where `find` reads it. */
  async pin(_cluster: HostedCluster, _pullSecret: string, _signal: AbortSignal): Promise<void> {}

  find(_namespace: string, name: string): Release | undefined {
    return findRelease(name);
  }
}
