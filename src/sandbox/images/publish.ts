import { withDeadline } from '../../kube/waiting.ts';
import { RegistryPusher } from '../../oci/push.ts';
import { parseReference } from '../../oci/reference.ts';
import type { Toolbox } from '../tools/toolbox.ts';
import { buildImages } from './stand-ins.ts';

const concurrentPushes = 3;

interface Options {
  tools: Toolbox;
  cache: string;
  distFolder: string;
  /** `http://address:port` */
  registry: string;
  signal?: AbortSignal;
  report?: (line: string) => void;
}

/** The registry mirrors every host, so each image is stored under its repository path alone. */
export function publishImages(options: Options): Promise<void> {
  const deadline = {
    ms: 600_000,
    message: 'publishing the images took over 10 minutes',
    signal: options.signal,
  };
  return withDeadline(deadline, async (signal) => {
    const images = await buildImages(options, signal);
    const pusher = new RegistryPusher(options.registry);
    // The workers share one iterator, so each image goes to whichever is free.
    const queue = images.entries();
    let pushed = 0;
    const work = async (): Promise<void> => {
      for (const [name, image] of queue) {
        const { repository, tag = 'latest' } = parseReference(name);
        if (await pusher.push(repository, tag, image, signal)) pushed++;
      }
    };
    await Promise.all(Array.from({ length: concurrentPushes }, work));
    if (pushed > 0) options.report?.(`Published ${pushed} of ${images.size} images`);
  });
}
