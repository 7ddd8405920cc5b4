// The built CLI, with moto as its AWS.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect } from 'vitest';
import { credentialsFile } from '../../src/platforms/aws/credentials-file.ts';
import { type Outcome, startCli } from './cli.ts';
import { type Moto, motoCredentials } from './moto.ts';

export const refusal = (text: string): object => ({ code: 1, stderr: expect.stringContaining(text) });

/** Lasts for the test file that makes it. */
export class AwsCli {
  readonly folder = mkdtempSync(join(tmpdir(), 'aws-cli-'));
  /** The flag for a credentials file that moto accepts. */
  readonly creds = `--aws-creds ${this.file('credentials', credentialsFile(motoCredentials))}`;
  /** `run` fails if a command prints one of these. */
  readonly secrets = [motoCredentials.secretAccessKey];
  readonly #setting: () => { moto: Moto; kubeconfig?: string };

  constructor(setting: () => { moto: Moto; kubeconfig?: string }) {
    this.#setting = setting;
    afterAll(() => rmSync(this.folder, { recursive: true }));
  }

  path(name: string): string {
    return join(this.folder, name);
  }

  file(name: string, content: string | Buffer): string {
    writeFileSync(this.path(name), content);
    return this.path(name);
  }

  start(line: string, env: NodeJS.ProcessEnv = {}) {
    const { moto, kubeconfig } = this.#setting();
    const toMoto = { AWS_ENDPOINT_URL: moto.url, AWS_CA_BUNDLE: this.file('ca.crt', moto.ca) };
    return startCli(line.split(' '), kubeconfig, { HOME: this.folder, ...toMoto, ...env });
  }

  async run(line: string, env?: NodeJS.ProcessEnv): Promise<Outcome> {
    const outcome = await this.start(line, env).outcome;
    this.expectNoSecretIn(outcome);
    return outcome;
  }

  async succeed(line: string, env?: NodeJS.ProcessEnv): Promise<Outcome> {
    const outcome = await this.run(line, env);
    expect(outcome.code, outcome.stderr).toBe(0);
    return outcome;
  }

  expectNoSecretIn({ stdout, stderr }: Outcome): void {
    for (const secret of this.secrets) expect(stdout + stderr).not.toContain(secret);
  }
}
