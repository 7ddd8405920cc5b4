import { expect, test } from 'vitest';
import { createInfra } from '../../../src/platforms/aws/infra/create.ts';
import { destroyInfra } from '../../../src/platforms/aws/infra/destroy.ts';
import { accountSnapshot, createPublicZone } from '../../support/aws-account.ts';
import { startMoto } from '../../support/moto.ts';

test('create then destroy leaves the account as it was', async ({ onTestFinished }) => {
  const moto = await startMoto();
  onTestFinished(() => moto.stop());
  const aws = moto.aws('ca-central-1');
  await createPublicZone(aws, 'example.com');
  const before = await accountSnapshot(aws);
  const options = { infraID: 'demo-1', name: 'demo', baseDomain: 'example.com' };
  const infra = await createInfra(aws, options, () => {});
  expect(await createInfra(aws, options, () => {})).toEqual(infra);
  await destroyInfra(aws, { infraID: 'demo-1' }, () => {});
  expect(await accountSnapshot(aws)).toEqual(before);
});
