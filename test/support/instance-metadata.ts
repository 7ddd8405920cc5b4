import { createServer, type Server } from 'node:http';

/** A stand-in for EC2's metadata service that, like an instance of ours, answers only with a session's token. */
export function instanceMetadata(values: Record<string, string>): Server {
  const token = crypto.randomUUID();
  return createServer(({ method, url = '', headers }, response) => {
    if (method === 'PUT' && url === '/latest/api/token' && headers['x-aws-ec2-metadata-token-ttl-seconds'])
      return void response.end(token);
    if (headers['x-aws-ec2-metadata-token'] !== token) return void response.writeHead(401).end();
    const value = values[url.replace('/latest/meta-data/', '')];
    response.writeHead(value === undefined ? 404 : 200).end(value);
  });
}
