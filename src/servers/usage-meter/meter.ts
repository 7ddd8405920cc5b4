import { isUse } from '../../sleep/use.ts';

// When a cluster was last used, from its audit events.

/** Of `audit.k8s.io/v1`. */
export interface AuditEvent {
  auditID?: string;
  stage?: string;
  userAgent?: string;
  user?: { username?: string; extra?: Record<string, unknown> };
}

const maxOpen = 10_000;
/** The event that ends a request can be lost, and the cluster must not stay awake for ever. */
const longestRequestMs = 12 * 60 * 60 * 1000;

export class Meter {
  used = false;
  readonly #now: () => number;
  /** When each watch, exec or port-forward that has not ended began, oldest first. */
  readonly #open = new Map<string, number>();
  #usedAt: number;

  constructor(now: () => number = () => performance.now()) {
    this.#now = now;
    this.#usedAt = now();
  }

  note({ auditID = '', stage, user, userAgent }: AuditEvent): void {
    const isPod = user?.extra?.['authentication.kubernetes.io/pod-name'] !== undefined;
    if (!isUse({ name: user?.username ?? '', isPod, userAgent })) return;
    this.used = true;
    this.#usedAt = this.#now();
    // A client may choose its audit ID.
    const id = auditID.slice(0, 64);
    this.#open.delete(id);
    if (stage === 'ResponseStarted' && this.#open.size < maxOpen) this.#open.set(id, this.#usedAt);
  }

  get idleMs(): number {
    for (const [id, since] of this.#open) {
      if (this.#now() < since + longestRequestMs) return 0;
      this.#open.delete(id);
    }
    return Math.floor(this.#now() - this.#usedAt);
  }
}
