import { columns } from '../terminal.ts';

export interface Branch {
  /** The first cell is the name, and the others are aligned after it. */
  cells: string[];
  children?: Branch[];
}

/** The lines under a root. */
export function drawTree(branches: Branch[]): string[] {
  return columns(rowsOf(branches, ''), '  ');
}

function rowsOf(branches: Branch[], indent: string): string[][] {
  return branches.flatMap(({ cells: [name = '', ...rest], children = [] }, index) => {
    const isLast = index === branches.length - 1;
    return [
      [`${indent}${isLast ? '└─' : '├─'} ${name}`, ...rest],
      ...rowsOf(children, indent + (isLast ? '   ' : '│  ')),
    ];
  });
}
