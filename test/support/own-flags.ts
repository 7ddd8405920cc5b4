/** The words of a container's command that follow the program of ours that it runs. */
export function ownFlags(command: string[]): string[] {
  return command.slice(command.findIndex((word) => word.endsWith('.mjs')) + 1);
}
