import { Argument, type Command, InvalidArgumentError, Option } from 'commander';
import { namespaceOption } from '../flags.ts';

const parts = ['scrape-config', 'alerts', 'pod-monitors', 'alertmanager', 'dashboard'];

export function registerMonitoring(parent: Command): void {
  parent
    .command('monitoring')
    .description('Print a file for Prometheus, Alertmanager or Grafana; needs no cluster')
    .addArgument(new Argument('<file>', 'which to print').choices(parts))
    .addOption(namespaceOption('namespace of the operator').default('hypershift'))
    .addOption(runbookOption())
    .action(async (part: string, flags: { namespace: string; runbookUrl?: string }) => {
      const { monitoringFiles } = await import('../../monitoring/files.ts');
      const files = monitoringFiles(flags.namespace, flags.runbookUrl);
      process.stdout.write(files[`${part}.yaml`] ?? files[`${part}.json`] ?? '');
    });
}

export function runbookOption(): Option {
  return new Option(
    '--runbook-url <url>',
    'where you publish docs/runbooks.md, for the links in alerts',
  ).argParser((text) => {
    // Prometheus reads an annotation as a template.
    if (!/^https?:\/\/[^\s#{}]+$/.test(text))
      throw new InvalidArgumentError('Use an http or https URL without a fragment.');
    return text;
  });
}
