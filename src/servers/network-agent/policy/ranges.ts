// Addresses and ports as ranges of numbers. nft refuses a set whose ranges overlap, so those made here never do.
import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';
import type { IPBlock } from 'kubernetes-types/networking/v1.d.ts';
import { canonicalAddress, type Family } from '../../../api/addresses.ts';

/** Both ends are included. */
export type Range = [first: bigint, last: bigint];

const bitsIn = { IPv4: 32, IPv6: 128 };

/** Stricter than either parser alone: no zone, and no leading zeros, which some read as octal. */
export function isAddress(text: string, family: Family): boolean {
  if (family === 'IPv4') return isIP(text) === 4;
  return isIP(text) === 6 && !text.includes('%') && ipaddr.IPv6.isValid(text);
}

export function merge(ranges: Range[]): Range[] {
  const merged: Range[] = [];
  for (const [first, last] of ranges.toSorted(([a], [b]) => Number(a - b))) {
    const previous = merged.at(-1);
    if (!previous || first > previous[1] + 1n) merged.push([first, last]);
    else if (last > previous[1]) previous[1] = last;
  }
  return merged;
}

/** The addresses that a block allows in a family. One with a CIDR that cannot be parsed allows none. */
export function addressesIn({ cidr, except = [] }: IPBlock, family: Family): string[] {
  const whole = parseCIDR(cidr, family);
  const holes = except.map((each) => parseCIDR(each, family));
  if (!whole || !holes.every((hole) => hole !== undefined)) return [];
  return subtract(whole, holes).map((range) => formatRange(range, (each) => formatAddress(each, family)));
}

export function formatRange([first, last]: Range, format: (end: bigint) => string = String): string {
  return first === last ? format(first) : `${format(first)}-${format(last)}`;
}

function subtract([first, last]: Range, holes: Range[]): Range[] {
  const left: Range[] = [];
  let next = first;
  for (const [from, to] of merge(holes).filter((hole) => hole[1] >= first && hole[0] <= last)) {
    if (from > next) left.push([next, from - 1n]);
    next = to + 1n;
  }
  return next <= last ? [...left, [next, last]] : left;
}

function parseCIDR(cidr: string, family: Family): Range | undefined {
  const [, address = '', prefix] = /^(.+)\/(\d{1,3})$/.exec(cidr) ?? [];
  if (!isAddress(address, family) || Number(prefix) > bitsIn[family]) return undefined;
  const value = BigInt(`0x${Buffer.from(ipaddr.parse(address).toByteArray()).toString('hex')}`);
  const hostBits = (1n << BigInt(bitsIn[family] - Number(prefix))) - 1n;
  return [value & ~hostBits, value | hostBits];
}

function formatAddress(value: bigint, family: Family): string {
  const bytes = Buffer.from(value.toString(16).padStart(bitsIn[family] / 4, '0'), 'hex');
  return canonicalAddress(ipaddr.fromByteArray([...bytes]).toString());
}
