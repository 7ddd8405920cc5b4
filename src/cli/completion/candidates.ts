import { Command, Option } from 'commander';
import { hostedClusters } from '../../api/hosted-cluster.ts';
import { nodePools } from '../../api/node-pool.ts';
import type { KubeObject } from '../../kube/resources.ts';
import { withManagement } from '../management-cluster.ts';

interface Position {
  command: Command;
  /** The values of the flags so far, by their names in `opts()`. */
  values: Record<string, string>;
  /** The flag whose value comes next. */
  awaited?: Option | undefined;
}

/** What the last of `words` may become. */
export async function candidates(program: Command, words: string[]): Promise<string[]> {
  // bash makes three words of --flag=value, and the other shells one.
  const split = words.flatMap((word) => /^(--[^=]+)=(.*)$/.exec(word)?.slice(1) ?? word);
  const typed = split.at(-1) === '=' ? '' : (split.at(-1) ?? '');
  const { command, values, awaited } = positionAfter(
    program,
    split.slice(0, -1).filter((word) => word !== '='),
  );
  const all = awaited
    ? (awaited.argChoices ?? (await liveNames(command, awaited, values)))
    : typed.startsWith('-')
      ? optionsOf(command).flatMap(({ long }) => long ?? [])
      : [
          ...command
            .createHelp()
            .visibleCommands(command)
            .map((each) => each.name()),
          ...(command.registeredArguments[0]?.argChoices ?? []),
        ];
  return [...new Set(all)].filter((each) => each.startsWith(typed)).toSorted();
}

function optionsOf(command: Command): Option[] {
  return [
    ...command.createHelp().visibleOptions(command),
    ...(command.parent ? optionsOf(command.parent) : []),
  ];
}

function positionAfter(program: Command, words: string[]): Position {
  const at: Position = { command: program, values: {} };
  for (const word of words) {
    if (at.awaited) {
      at.values[at.awaited.attributeName()] = word;
      at.awaited = undefined;
      continue;
    }
    at.awaited = optionsOf(at.command).find(
      ({ long, short, required }) => required && [long, short].includes(word),
    );
    at.command = at.command.commands.find((each) => each.name() === word) ?? at.command;
  }
  return at;
}

async function liveNames(
  command: Command,
  { long }: Option,
  values: Record<string, string>,
): Promise<string[]> {
  const isNewName = long === '--name' && command.parent?.parent?.name() === 'create';
  if (isNewName || !['--name', '--cluster-name', '--nodepool', '--namespace'].includes(long ?? '')) return [];
  const { kubeconfig, context, namespace = 'clusters' } = values;
  const listing = withManagement({ kubeconfig, context, requestMs: 2000 }, async ({ client, signal }) => {
    if (long === '--namespace')
      return (await client.list(hostedClusters, { signal })).map(({ metadata }) => metadata.namespace ?? '');
    const objects = await client.list<KubeObject>(long === '--nodepool' ? nodePools : hostedClusters, {
      namespace,
      signal,
    });
    return objects.map(({ metadata }) => metadata.name);
  });
  return listing.catch(() => []);
}
