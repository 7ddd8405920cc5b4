import { parentPort } from 'node:worker_threads';

// The program is one file, so the thread that checks password hashes starts from here too.
if (parentPort) (await import('./hashes.ts')).answerChecks(parentPort);
else (await import('./server.ts')).runOAuthServer(new URL(import.meta.url));
