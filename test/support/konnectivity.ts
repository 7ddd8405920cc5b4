import type { Hosted } from './hosted.ts';

export function agentProgram(cluster: Hosted): Promise<string> {
  const program = '-o=jsonpath={.spec.template.spec.containers[0].command[0]}';
  return cluster.kubectl(['get', '-n=kube-system', 'daemonset/konnectivity-agent', program]);
}

/** How many agents each API server's pod reports to Prometheus. */
export async function agentCounts(cluster: Hosted): Promise<number[]> {
  const pods = await cluster.controlPlaneKubectl('get', 'pods', '-l=app=kube-apiserver', '-o=name');
  const scrape = `fetch('http://127.0.0.1:8092/metrics').then((reply) => reply.text()).then(console.log)`;
  const countOf = async (pod) => {
    const page = await cluster.controlPlaneKubectl(
      'exec',
      pod,
      '-c=konnectivity-server',
      '--',
      'node',
      '-e',
      scrape,
    );
    return Number(/^hypershift_tunnel_agents (\d+)$/m.exec(page)?.[1]);
  };
  return Promise.all(pods.trim().split('\n').map(countOf));
}
