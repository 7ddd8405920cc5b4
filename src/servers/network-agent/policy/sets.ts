import type { Family } from '../../../api/addresses.ts';
import { remember } from './maps.ts';
import type { Member } from './members.ts';
import { portNamed, type Protocol } from './ports.ts';

/** A table's named sets. Each method returns a reference, and rules that need the same elements share a set. */
export class Sets {
  readonly #addressType: string;
  readonly #byBody = new Map<string, string>();
  // So that a group of pods is gone through once, however many rules name it.
  readonly #byGroup = new Map<Member[], Map<string, string>>();

  constructor(family: Family) {
    this.#addressType = addressType(family);
  }

  pods(group: Member[]): string {
    return this.#ofGroup(group, '', () =>
      this.#add(
        `type ${this.#addressType}`,
        group.map(({ address }) => address),
      ),
    );
  }

  namedPort(group: Member[], name: string, protocol: Protocol): string {
    return this.#ofGroup(group, `${protocol} ${name}`, () => {
      const elements = group.flatMap((member) => {
        const port = portNamed(name, protocol, member);
        return port ? `${member.address} . ${port}` : [];
      });
      return this.#add(`type ${this.#addressType} . inet_service`, elements);
    });
  }

  block(ranges: string[]): string {
    return this.#add(`type ${this.#addressType}; flags interval`, ranges);
  }

  ports(ranges: string[]): string {
    return this.#add('type inet_service; flags interval', ranges);
  }

  declarations(): string[] {
    return [...this.#byBody].map(([body, name]) => `  set ${name} { ${body} }\n`);
  }

  #ofGroup(group: Member[], key: string, make: () => string): string {
    const known = remember(this.#byGroup, group, () => new Map<string, string>());
    return remember(known, key, make);
  }

  #add(type: string, elements: string[]): string {
    return `@${remember(this.#byBody, bodyOf(type, elements), () => `set-${this.#byBody.size}`)}`;
  }
}

export function addressType(family: Family): string {
  return `${family.toLowerCase()}_addr`;
}

/** nft has no way to write an empty list of elements. */
export function bodyOf(type: string, elements: string[]): string {
  return elements.length > 0 ? `${type}; elements = { ${elements.join(', ')} };` : `${type};`;
}
