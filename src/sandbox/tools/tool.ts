import type { Architecture } from '../../release/releases.ts';

/** Programs that are installed together, and the places they can come from, best first. */
export interface Tool {
  name: string;
  programs: string[];
  conda?: CondaPin;
  debian?: DebianPin;
  download?: (architecture: Architecture) => ReleaseFile;
  /** For programs whose makers publish no binary: what to install, and where to look besides the PATH. */
  host?: { package: string; folders?: string[] };
}

export interface CondaPin {
  version: string;
  packages: string[];
}

export interface DebianPin {
  suite: 'bookworm' | 'trixie';
  /** The upstream version. Debian's revision is left free, because old revisions leave the archive. */
  version: string;
  packages: string[];
  /** The folders inside those packages that hold the programs. */
  folders: string[];
  /** Packages of shared libraries, apart from those that every machine with apt has. */
  libraries?: string[];
}

/** A file that a program's makers publish. */
export interface ReleaseFile {
  url: string;
  /** A SHA-256 or SHA-512 sum in hex, or the name of the checksum file beside the download. */
  checksum: { sum: string } | { file: string };
  /** For a gzipped tar, the path in it of each program. Without it, the file is the tool's one program. */
  member?: (program: string) => string;
}

/** One installation. It leaves programs in `<folder>/bin`, and any libraries in `<folder>/lib`. */
export interface Job {
  programs: string[];
  folder: string;
  scratch: string;
  env: NodeJS.ProcessEnv;
  signal: AbortSignal;
}
