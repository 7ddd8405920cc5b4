import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { eventually } from '../../test/support/eventually.ts';
import { testController } from '../../test/support/loopback.ts';
import { serveHealth } from './health.ts';

function run(body: string) {
  const script = `
    import { runProgram } from ${JSON.stringify(new URL('program.ts', import.meta.url))};
    import { untilAborted } from ${JSON.stringify(new URL('waiting.ts', import.meta.url))};
    runProgram('demo', async ({ log, signal }) => { log.info('up'); ${body} });`;
  const child = spawn(process.execPath, ['--import=tsx', '--input-type=module', '--eval', script]);
  onTestFinished(() => void child.kill('SIGKILL'));
  let log = '';
  child.stderr.on('data', (data) => (log += data));
  const logged = (text: string) => eventually(() => expect(log).toContain(text));
  return { child, logged, exitCode: once(child, 'close').then(() => child.exitCode) };
}

test('a program waits for SIGTERM, winds down and exits with 0', async () => {
  const { child, logged, exitCode } = run(`await untilAborted(signal); log.info('wound down');`);
  await logged('"msg":"up"');
  child.kill('SIGTERM');
  expect(await exitCode).toBe(0);
  await logged('wound down');
});

test('a second signal ends a shutdown that is stuck', async () => {
  const { child, logged, exitCode } = run('await new Promise(() => {});');
  await logged('"msg":"up"');
  child.kill('SIGINT');
  await logged('shutting down');
  child.kill('SIGINT');
  expect(await exitCode).toBe(1);
});

test('a failure is logged as JSON and exits with 1', async () => {
  const { logged, exitCode } = run(`throw new Error('no luck');`);
  expect(await exitCode).toBe(1);
  await logged('{"level":"fatal"');
});

test('readiness and liveness are served apart until the signal aborts', async () => {
  const stop = testController();
  let ready = false;
  const { port } = await serveHealth({ port: 0, host: '127.0.0.1', signal: stop.signal, ready: () => ready });
  const status = async (path: string) => (await fetch(`http://127.0.0.1:${port}${path}`)).status;
  expect([await status('/healthz'), await status('/readyz'), await status('/')]).toEqual([200, 503, 404]);
  ready = true;
  expect(await status('/readyz?verbose')).toBe(200);
  stop.abort();
  await expect(status('/healthz')).rejects.toThrow();
});
