import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chromium, type Page } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { outsideProgram } from './outside-programs.ts';

export interface RunningConsole {
  url: string;
  origin: string;
  token: string;
  stop(): Promise<unknown>;
}

export async function runConsole(kubeconfig: string, ...flags: string[]): Promise<RunningConsole> {
  const child = spawn(process.execPath, ['bin/hypershift', 'console', ...flags], {
    env: { ...process.env, KUBECONFIG: kubeconfig },
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const ended = once(child, 'exit');
  const [line] = await Promise.race([once(child.stdout, 'data'), ended]);
  const url = new URL(String(line).trim());
  const stop = () => (child.kill('SIGINT'), ended);
  return { url: url.href, origin: url.origin, token: url.hash.split('=')[1], stop };
}

/** Gives each test a new tab, and fails it on any error in the page. */
export function browserTabs(): (url: string, options?: object) => Promise<Page> {
  let browser;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: outsideProgram('chromium') });
  });
  afterAll(() => browser?.close());
  return async (url, options = {}) => {
    const page = await browser.newPage({ viewport: { width: 1360, height: 900 }, ...options });
    const errors = [];
    page.on('pageerror', (error) => errors.push(error.message));
    page.on(
      'console',
      (message) => /Content Security|Trusted/.test(message.text()) && errors.push(message.text()),
    );
    onTestFinished(async () => {
      await page.close();
      expect(errors).toEqual([]);
    });
    await page.goto(url);
    return page;
  };
}

/** For a person to look at. */
export function screenshot(page: Page, name: string): Promise<unknown> {
  return page.screenshot({ path: `test-results/console/${name}.png`, fullPage: true });
}
