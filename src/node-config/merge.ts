import type { NodeConfig, Unit } from './ignition.ts';

function lastOfEach<T>(items: T[], keyOf: (item: T) => string): T[] {
  return [...new Map(items.map((item) => [keyOf(item), item])).values()];
}

function mergeUnits(units: Unit[]): Unit[] {
  const byName = new Map<string, Unit[]>(units.map(({ name }) => [name, []]));
  for (const unit of units) byName.get(unit.name)?.push(unit);
  return [...byName].map(([name, versions]) => {
    const last = <Field extends keyof Unit>(field: Field): Unit[Field] | undefined =>
      versions.findLast((each) => each[field] !== undefined)?.[field];
    const dropins = lastOfEach(
      versions.flatMap((each) => each.dropins ?? []),
      (each) => each.name,
    );
    return {
      name,
      enabled: last('enabled'),
      mask: last('mask'),
      contents: last('contents'),
      dropins: dropins.length > 0 ? dropins : undefined,
    };
  });
}

/** Where two parts set the same file, or the same field of a unit, the later one wins. */
export function mergeConfigs(parts: Partial<NodeConfig>[]): Required<NodeConfig> {
  const union = (list: 'directories' | 'sshKeys' | 'kernelArguments'): string[] => [
    ...new Set(parts.flatMap((part) => part[list] ?? [])),
  ];
  return {
    directories: union('directories'),
    sshKeys: union('sshKeys'),
    kernelArguments: union('kernelArguments'),
    files: lastOfEach(
      parts.flatMap(({ files = [] }) => files),
      ({ path }) => path,
    ),
    units: mergeUnits(parts.flatMap(({ units = [] }) => units)),
  };
}
