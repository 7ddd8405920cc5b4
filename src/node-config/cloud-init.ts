import * as z from 'zod';
import { parseJson } from '../kube/json.ts';
import { toYaml } from '../kube/yaml.ts';
import { fromDataURL } from './ignition.ts';
import { revisionFile } from './paths.ts';

const pointer = z.object({
  ignition: z.object({
    security: z.object({
      tls: z.object({ certificateAuthorities: z.array(z.object({ source: z.string() })) }),
    }),
    proxy: z
      .object({ httpsProxy: z.string().optional(), noProxy: z.array(z.string()).optional() })
      .optional(),
    config: z.object({
      merge: z.tuple([
        z.object({
          source: z.url(),
          httpHeaders: z.array(z.object({ name: z.string(), value: z.string() })),
        }),
      ]),
    }),
  }),
});

const folder = '/run/hypershift';

/** The same pointer as Ignition user data, for cloud-init: it fetches the config as a script, runs it and reboots. */
export function cloudInitUserData(ignitionUserData: string): string {
  const { ignition } = pointer.safeParse(parseJson(ignitionUserData)).data ?? {};
  if (!ignition) throw new Error("it is not a pool's user data");
  const [{ source, httpHeaders }] = ignition.config.merge;
  const authorities = ignition.security.tls.certificateAuthorities.map((each) => fromDataURL(each.source));
  const options = [
    ['url', new URL('/install', source).href],
    ['cacert', `${folder}/ca.crt`],
    ['proxy-cacert', `${folder}/ca.crt`],
    ['proxy', ignition.proxy?.httpsProxy],
    ['noproxy', ignition.proxy?.noProxy?.join(',')],
    ...httpHeaders.map(({ name, value }) => ['header', `${name}: ${value}`]),
  ];
  const curl = options.flatMap(([name, value]) => (value ? `${name} = ${JSON.stringify(value)}\n` : []));
  const fetch = `curl --fail --silent --show-error --retry 20 --retry-all-errors --config ${folder}/curl`;
  return `#cloud-config\n${toYaml({
    write_files: [
      { path: `${folder}/ca.crt`, content: authorities.join('\n') },
      // In a file, because every user can read a command line.
      { path: `${folder}/curl`, permissions: '0600', content: curl.join('') },
    ],
    runcmd: [['sh', '-ec', `umask 077; ${fetch} --output ${folder}/install; sh ${folder}/install`]],
    power_state: { mode: 'reboot', delay: 'now', condition: ['test', '-e', revisionFile] },
  })}`;
}
