// A call to IBM Cloud, retried as IBM's documentation and its Go client do.
import * as z from 'zod';
import { parseJson } from '../../kube/json.ts';
import { backoffMs, sleep } from '../../kube/waiting.ts';
import { answered, KmsError, type Deadline } from './cloud-key.ts';
import type { Post, Reply, Request } from './post.ts';

const maxRetries = 4;
const firstWaitMs = 1000;
const maxWaitMs = 30_000;

// IAM's form, and Key Protect's.
const errorReply = z.object({
  errorCode: z.string().optional(),
  resources: z.array(z.object({ reasons: z.array(z.object({ code: z.string() })).optional() })).optional(),
});

interface Call<T> extends Omit<Request, 'signal'> {
  service: string;
  reply: z.ZodType<T>;
}

export async function callIbm<T>(post: Post, call: Call<T>, { signal, at }: Deadline): Promise<T> {
  for (let failures = 1; ; failures++) {
    try {
      return read(call, await post({ url: call.url, headers: call.headers, body: call.body, signal }));
    } catch (error) {
      if (!(error instanceof KmsError) || !error.details.transient || failures > maxRetries) throw error;
      const waitMs = error.details.retryAfterMs ?? backoffMs(failures, firstWaitMs, maxWaitMs);
      // The caller is better served by the cause now than by a timeout later.
      if (Date.now() + waitMs >= at) throw error;
      await sleep(waitMs, signal);
    }
  }
}

function read<T>({ service, reply }: Call<T>, { status, headers, body }: Reply): T {
  const json = parseJson(body.toString());
  if (status === 200) {
    const parsed = reply.safeParse(json);
    if (!parsed.success) throw new KmsError(`the reply is not one that ${service} gives; check its URL`);
    return parsed.data;
  }
  const { errorCode, resources } = errorReply.safeParse(json).data ?? {};
  throw new KmsError(answered(service, status, errorCode ?? resources?.[0]?.reasons?.[0]?.code), {
    status,
    transient: status === 429 || (status >= 500 && status !== 501),
    retryAfterMs: retryAfterMs(headers['retry-after']),
  });
}

/** The header holds seconds or a date. */
function retryAfterMs(header: string = ''): number | undefined {
  const ms = /^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return ms >= 0 ? Math.min(ms, maxWaitMs) : undefined;
}
