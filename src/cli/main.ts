import { Command } from 'commander';
import { registerDev } from './dev/dev.ts';

const program = new Command('hypershift').description('Run Kubernetes control planes as pods');
registerDev(program);

try {
  await program.parseAsync();
} catch (error) {
  console.error(`error: ${error instanceof Error ? error.message : String(error)}`);
  process.exitCode = 1;
}
