import { afterAll, beforeAll, expect } from 'vitest';
import { eventually } from './eventually.ts';
import { slowMs } from './hosted.ts';
import type { Sandbox } from './sandbox.ts';

/** Kills the operator's process, and returns when another runs. */
export async function killOperator(sandbox: Sandbox, whileDead = async () => undefined) {
  const running = async () => {
    const [{ spec, status }] = JSON.parse(
      await sandbox.kubectl(['get', 'pods', '--namespace=hypershift', '-o=json']),
    ).items;
    const [{ state, containerID }] = status.containerStatuses;
    expect(state).toHaveProperty('running');
    return { node: spec.nodeName, id: containerID.replace('containerd://', '') };
  };
  const { node, id } = await eventually(running, slowMs);
  await sandbox.exec({ node }, ['ctr', '--namespace=k8s.io', 'tasks', 'kill', '--signal=SIGKILL', id]);
  await whileDead();
  await eventually(async () => expect((await running()).id).not.toBe(id), slowMs);
}

/** The kubelet waits twice as long after each restart of a pod, so a file that kills starts and ends with a new one. */
export function operatorKiller(sandbox: Sandbox) {
  const replacePod = () => sandbox.kubectl(['delete', 'pods', '--namespace=hypershift', '--all']);
  beforeAll(replacePod);
  afterAll(replacePod);
  return (whileDead?) => killOperator(sandbox, whileDead);
}
