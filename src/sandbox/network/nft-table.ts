import { run } from '../linux/run.ts';

/** One transaction, whether or not the table was there. No `body` deletes it. */
export async function replaceTable(nft: string, name: string, body: string | undefined): Promise<void> {
  const table = `table ip ${name}`;
  const commands = [
    `add ${table}`,
    `delete ${table}`,
    ...(body === undefined ? [] : [`${table} {\n${body}\n}`]),
  ];
  // As an argument, because some versions of nft cannot read the socket that Node gives a child as its input.
  await run([nft, commands.join('\n')]);
}
