import type { Architecture } from '../release/releases.ts';

/** Of the sandbox's tools, images and machines. Fetching the tools refuses a host that is neither. */
export const hostArchitecture: Architecture = process.arch === 'arm64' ? 'arm64' : 'amd64';
