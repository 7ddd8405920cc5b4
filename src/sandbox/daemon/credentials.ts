import * as z from 'zod';
import { renderKubeconfig } from '../../kube/kubeconfig.ts';
import {
  createServiceAccountKey,
  createSigner,
  issueCertificate,
  type KeyPair,
} from '../../pki/certificates.ts';
import { pathIn } from '../layout.ts';
import { readIfPresent, replaceFile } from '../linux/files.ts';
import { apiServerPort, type AddressPlan } from '../network/address-plan.ts';

const keyPair = z.object({ cert: z.string(), key: z.string() });
const keysSchema = z.object({
  root: keyPair,
  frontProxy: keyPair,
  serviceAccount: z.object({ key: z.string(), publicKey: z.string() }),
});

/** The management cluster's lasting keys. Certificates are issued from them anew at each start. */
export type Keys = z.output<typeof keysSchema>;

export async function ensureKeys(home: string): Promise<Keys> {
  const stored = readIfPresent(pathIn(home, 'keys'));
  if (stored !== undefined) return keysSchema.parse(JSON.parse(stored));
  const keys = {
    root: await createSigner('sandbox-root'),
    frontProxy: await createSigner('sandbox-front-proxy'),
    serviceAccount: createServiceAccountKey(),
  };
  replaceFile(pathIn(home, 'keys'), JSON.stringify(keys));
  return keys;
}

export async function issueKubeconfig(
  root: KeyPair,
  plan: AddressPlan,
  user: { commonName: string; groups?: string[] },
): Promise<string> {
  const credentials = await issueCertificate(root, { ...user, usages: ['client'] });
  const server = `https://${plan.router}:${apiServerPort}`;
  return renderKubeconfig([{ name: 'sandbox', server, ca: root.cert, ...credentials }]);
}
