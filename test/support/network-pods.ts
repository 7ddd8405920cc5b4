import type { PodSpec } from 'kubernetes-types/core/v1.d.ts';
import { hostPort } from '../../src/api/addresses.ts';
import type { KubeObject } from '../../src/kube/resources.ts';
import { eventually } from './eventually.ts';
import type { Hosted } from './hosted.ts';
import { nodePod } from './node-pod.ts';
import { webPod } from './sandbox-workloads.ts';

/** Many times any MTU. */
export const largeBytes = 1 << 20;

/** A web pod that also serves `/large` and `/cgi-bin/caller`, and logs a line. */
export function probePod(name: string, pod: Partial<PodSpec>): KubeObject {
  const script = `mkdir -p /tmp/www/cgi-bin && cd /tmp/www
echo ${name} >index.html
head -c ${largeBytes} /dev/zero | tr '\\0' x >large
printf '#!/bin/sh\\necho; echo $REMOTE_ADDR\\n' >cgi-bin/caller && chmod +x cgi-bin/caller
echo ${name} has started
exec httpd -f -p 8080`;
  return webPod(name, pod, { command: ['sh', '-c', script] });
}

export function probeURL(address: string, path = '/'): string {
  return `http://${hostPort(address, 8080)}${path}`;
}

/** The address that a `probePod` sees a call come from. */
export async function seenAs(cluster: Hosted, caller: string, address: string): Promise<string> {
  const seen = await cluster.fetchFrom(caller, probeURL(address, '/cgi-bin/caller'));
  return seen.replace(/^\[(?:::ffff:)?(.*)]$/, '$1');
}

export async function valuesAt(cluster: Hosted, object: string, path: string): Promise<string[]> {
  return (await cluster.kubectl(['get', object, `-o=jsonpath={${path}}`])).split(' ').filter(Boolean);
}

/** Those of the `host:port` pairs at which a pod reaches the API server, checking its certificate. */
export async function callAPIFromPod(cluster: Hosted, authorities: string[]): Promise<string[]> {
  const script = `
    const ca = require('node:fs').readFileSync('/var/run/secrets/kubernetes.io/serviceaccount/ca.crt');
    const call = (authority) => require('node:https')
      .get('https://' + authority + '/livez', { ca }, (reply) => reply.on('data', (body) => console.log(authority, String(body))))
      .on('error', (error) => { console.error(authority, error.message); setTimeout(call, 500, authority); });
    ${JSON.stringify(authorities)}.forEach(call);`;
  await cluster.sandbox.apply(
    [await nodePod(cluster, 'api-caller', script, { restartPolicy: 'Never' })],
    cluster,
  );
  await cluster.kubectl([
    'wait',
    '--for=jsonpath={.status.phase}=Succeeded',
    '--timeout=60s',
    'pod/api-caller',
  ]);
  const lines = (await eventually(() => cluster.kubectl(['logs', 'api-caller']))).split('\n');
  return authorities.filter((authority) => lines.includes(`${authority} ok`));
}
