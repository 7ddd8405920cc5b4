/** The newest release that has run in full. */
export function lastCompleted<Entry extends { state: string }>(history: Entry[] = []): Entry | undefined {
  return history.find(({ state }) => state === 'Completed');
}
