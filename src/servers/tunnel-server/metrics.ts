// The API server gives its metrics only to a client of its own cluster, and they run to tens of thousands of series.
// So its sidecar reads them, and passes on those that say how the cluster fares. Prometheus then needs no credentials.
import type { IncomingMessage } from 'node:http';
import { get, type RequestOptions } from 'node:https';
import { createInterface } from 'node:readline';
import type { Logger } from 'pino';
import { messageOf } from '../../kube/errors.ts';
import { exposition } from '../../kube/exposition.ts';

interface Sources {
  agentCount: () => number | Promise<number>;
  apiServer: (Pick<RequestOptions, 'ca' | 'cert' | 'key'> & { port: number }) | undefined;
  log: Logger;
}

const scrapeMs = 8000;

const passedOn =
  /^(# \w+ )?(process_(cpu_seconds_total|resident_memory_bytes|start_time_seconds)|apiserver_(current_inflight_requests|flowcontrol_rejected_requests_total|storage_size_bytes))[ {]/;

/** Each is summed over every label but these, since a tenant's own kinds would add series without end. */
const summedBy: Record<string, string[]> = {
  apiserver_request_total: ['verb', 'code'],
  apiserver_request_sli_duration_seconds_bucket: ['verb', 'le'],
};

const agents = { name: 'hypershift_tunnel_agents', help: 'Agents that are connected to this tunnel server.' };
const success = {
  name: 'hypershift_apiserver_scrape_success',
  help: "1 if the API server's metrics could be read.",
};

export function podMetrics({ agentCount, apiServer, log }: Sources): () => Promise<string> {
  let reading: Promise<string> | undefined;
  return async () => {
    // Scrapes that overlap share one reading, so no number of them can burden the API server.
    reading ??= apiServer && readApiServer(apiServer, log).finally(() => (reading = undefined));
    return ((await reading) ?? '') + exposition(agents, await agentCount());
  };
}

async function readApiServer(target: RequestOptions, log: Logger): Promise<string> {
  try {
    const signal = AbortSignal.timeout(scrapeMs);
    const request = {
      ...target,
      host: '127.0.0.1',
      servername: 'localhost',
      path: '/metrics',
      agent: false,
      signal,
    };
    const reply = await new Promise<IncomingMessage>((resolve, reject) =>
      get(request, resolve).on('error', reject),
    );
    if (reply.statusCode !== 200) throw new Error(`it answered ${reply.destroy().statusCode}`);
    const text = await condense(createInterface({ input: reply }));
    if (!reply.complete) throw new Error('its reply was cut short');
    return text + exposition(success, 1);
  } catch (error) {
    log.warn(`cannot read the API server's metrics: ${messageOf(error)}`);
    return exposition(success, 0);
  }
}

export async function condense(lines: AsyncIterable<string> | Iterable<string>): Promise<string> {
  const kept: string[] = [];
  const sums = new Map<string, number>();
  for await (const line of lines) {
    if (passedOn.test(line)) kept.push(line);
    const name = line.slice(0, Math.max(line.indexOf('{'), 0));
    const pairs = Object.hasOwn(summedBy, name) && summedBy[name]?.map((label) => pairIn(line, label));
    if (!pairs) continue;
    const series = `${name}{${pairs.join(',')}}`;
    sums.set(series, (sums.get(series) ?? 0) + Number(line.slice(line.lastIndexOf(' '))));
  }
  return [...kept, ...[...sums].map(([series, sum]) => `${series} ${sum}`), ''].join('\n');
}

function pairIn(line: string, label: string): string {
  return new RegExp(`[{,](${label}="[\\w.+-]*")`).exec(line)?.[1] ?? `${label}=""`;
}
