// Prometheus' text format, for values that are read at each scrape. The operator's counters and histograms use
// prom-client. A control plane's servers do not, since each would pay about 3 MiB for it, in every cluster.

export type Sample = [labels: Record<string, string>, value: number];

export interface Family {
  name: string;
  help: string;
}

/** A name that ends in `_total` is a counter's, and any other a gauge's. */
export function exposition({ name, help }: Family, samples: Sample[] | number): string {
  const all: Sample[] = typeof samples === 'number' ? [[{}, samples]] : samples;
  const type = name.endsWith('_total') ? 'counter' : 'gauge';
  const lines = all.map(([labels, value]) => `${name}${labelText(labels)} ${value}\n`);
  return `# HELP ${name} ${help}\n# TYPE ${name} ${type}\n${lines.join('')}`;
}

function labelText(labels: Record<string, string>): string {
  const pairs = Object.entries(labels).map(
    ([key, value]) => `${key}="${value.replaceAll(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`,
  );
  return pairs.length > 0 ? `{${pairs.join(',')}}` : '';
}

export function processMetrics(): string {
  const { user, system } = process.cpuUsage();
  return [
    exposition({ name: 'process_cpu_seconds_total', help: 'CPU time used.' }, (user + system) / 1e6),
    exposition(
      { name: 'process_resident_memory_bytes', help: 'Resident memory.' },
      process.memoryUsage.rss(),
    ),
    exposition(
      { name: 'process_start_time_seconds', help: 'When the process started.' },
      Math.round(performance.timeOrigin / 1000),
    ),
  ].join('');
}
