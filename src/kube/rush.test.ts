import { expect, onTestFinished, test, vi } from 'vitest';
import { Rush } from './rush.ts';

test('changes that never let up leave routine half of the time', () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const rush = new Rush();
  let free = 0;
  for (let step = 0; step < 1000; step++) {
    rush.begin();
    if (rush.leftMs === 0) free++;
    vi.advanceTimersByTime(20);
  }
  expect(free / 1000).toBeCloseTo(0.5, 1);
});
