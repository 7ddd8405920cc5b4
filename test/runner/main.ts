// The half of test/run.ts that runs inside the network namespace, where sandboxes must also be removed.
import { runSuite } from './run-suite.ts';
import { stopSignal } from './stop-signal.ts';
import { canRun, parseArguments } from './suites.ts';
import { emptyTally } from './tally.ts';

const signal = stopSignal();
const plan = parseArguments(process.argv.slice(2));
const isRoot = process.getuid?.() === 0;
const total = emptyTally();

for (const suite of plan.suites) {
  if (signal.aborted) break;
  if (!canRun(suite)) {
    total.skipped.push({ name: `the whole ${suite.name} suite`, reason: 'a sandbox needs root' });
    continue;
  }
  const { passed, failed, skipped } = await runSuite(suite, plan, signal);
  total.passed += passed;
  total.failed.push(...failed);
  total.skipped.push(...skipped);
}

for (const { name, reason } of total.skipped) console.log(`Skipped ${name}${reason ? `: ${reason}` : ''}`);
if (total.skipped.some(({ reason }) => reason === undefined)) {
  if (!isRoot) console.log('This run is not as root, which some tests need.');
  if (!process.env.HYPERSHIFT_TEST_DATA) {
    console.log("HYPERSHIFT_TEST_DATA is not set, which the tests of upstream's manifests need.");
  }
}
// Last, since the end of a long log may be all that is kept of it.
for (const { name, error } of total.failed) console.log(`Failed ${name}: ${error}`);
const allSuitesSkipped = !plan.suites.some(canRun);
const ranNothing = allSuitesSkipped || total.passed + total.failed.length + total.skipped.length === 0;
if (ranNothing) console.error('error: no test was run');
if (allSuitesSkipped)
  console.error(`Run: sudo env "PATH=$PATH" make ${plan.suites.map(({ name }) => name).join(' ')}`);
console.log(`${total.passed} passed, ${total.failed.length} failed, ${total.skipped.length} skipped`);
process.exitCode = total.failed.length > 0 || ranNothing || signal.aborted ? 1 : 0;
