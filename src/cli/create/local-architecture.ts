import type { NodePool } from '../../api/node-pool.ts';
import { hostArchitecture } from '../../sandbox/host-architecture.ts';
import { warn } from '../terminal.ts';

/** The sandbox emulates nothing. Rendered objects may be meant for one on another machine. */
export function checkLocalArchitecture({ spec }: NodePool, { render }: { render?: boolean }): void {
  if (spec.platform.type !== 'Local' || spec.arch === hostArchitecture) return;
  const problem = `--arch: a sandbox on this machine cannot run ${spec.arch} nodes. Use ${hostArchitecture}`;
  if (!render) throw new Error(problem);
  warn(problem);
}
