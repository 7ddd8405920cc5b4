import * as z from 'zod';
import { flag, integer, list, object, options, reference, text } from '../fields.ts';
import { duration, url } from '../formats.ts';

const timeZone = text('The IANA time zone of the schedule. In effect UTC.').optional();

export const backup = object('Scheduled, encrypted backups of etcd, the keys and the specs.', {
  schedule: text('When to back up, as a cron expression.').min(1),
  timeZone,
  retention: integer('How many scheduled backups to keep. Unset keeps all.', 1).optional(),
  encryptionKey: reference('A Secret whose entry "key" encrypts the backups. Keep a copy elsewhere.'),
  s3: object('The S3-compatible storage to write to.', {
    bucket: text('The name of the bucket.').min(1),
    prefix: text('The prefix of the object names.').optional(),
    region: text('The region of the bucket.').optional(),
    endpoint: url('The endpoint, for storage other than AWS.').optional(),
    credentials: reference('A Secret whose key credentials is an AWS credentials file.'),
  }),
});

export const sleep = options('When the cluster gives up its pods and machines. Data and addresses stay.', {
  asleep: flag('Puts the cluster to sleep now, and again after each use.'),
  afterIdle: duration('Sleep once nobody has used the API for this long.'),
  evictWorkloads: flag("Lets idle sleep remove machines that are running users' pods."),
  schedules: list(
    'Times at which to sleep and wake.',
    z.object({
      sleep: text('When to fall asleep, as a cron expression.').min(1),
      wake: text('When to wake, as a cron expression.').min(1),
      timeZone,
    }),
  ),
});
