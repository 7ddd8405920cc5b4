import type { Credentials } from '../../api/aws-credentials.ts';

export { type Credentials, credentialsKey, parseCredentials } from '../../api/aws-credentials.ts';

export function credentialsFile({ accessKeyId, secretAccessKey, sessionToken }: Credentials): string {
  const session = sessionToken ? `aws_session_token = ${sessionToken}\n` : '';
  return `[default]\naws_access_key_id = ${accessKeyId}\naws_secret_access_key = ${secretAccessKey}\n${session}`;
}
