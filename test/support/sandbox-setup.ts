// vitest's global set-up for the end-to-end suites: one sandbox, with HyperShift installed, for all files.
import { randomInt } from 'node:crypto';
import { hostLinkName, ipBatch, linkExists } from '../../src/sandbox/network/host-link.ts';
import { mainSandbox, type Sandbox } from './sandbox.ts';

export default async function setUp(): Promise<() => Promise<void>> {
  const sandbox = mainSandbox();
  const borrowed = Boolean(process.env.HYPERSHIFT_TEST_SANDBOX);
  if (borrowed && !linkExists(hostLinkName(sandbox.state.id))) await linkTo(sandbox);
  // On a borrowed sandbox too, so that it runs the image of this build.
  await sandbox.hypershift(['dev', 'up']);
  await sandbox.hypershift(['install', '--wait-until-available']);
  return async () => {
    if (!borrowed) await sandbox.hypershift(['dev', 'down']);
  };
}

/** Gives the runner's namespace a link of its own to a sandbox that was started elsewhere. It goes with the run. */
async function linkTo(sandbox: Sandbox): Promise<void> {
  const [ip, routerPid] = [sandbox.tool('ip'), sandbox.pid('router')];
  const { subnet, router } = sandbox.addresses;
  const block = randomInt(1, 64) * 4;
  const [theirs, ours] = [1, 2].map((offset) => router.replace(/\d+$/, String(block + offset)));
  const [link, peer] = [hostLinkName(sandbox.state.id), `tests-${block}`];
  await ipBatch(ip, [
    `link add ${link} type veth peer name ${peer} netns ${routerPid}`,
    `address add ${ours}/30 dev ${link}`,
    `link set ${link} up`,
    `route add ${subnet} via ${theirs} dev ${link} onlink`,
  ]);
  await ipBatch(ip, [`address add ${theirs}/30 dev ${peer}`, `link set ${peer} up`], routerPid);
}
