// As much of the protobuf wire format as our calls to etcd use: integers, strings and nested messages.

const wireTypes = { varint: 0, fixed64: 1, bytes: 2, fixed32: 5 };

/** Values by field number. */
export type Fields = Record<number, bigint | boolean | string>;

export function encode(fields: Fields): Buffer {
  return Buffer.concat(
    Object.entries(fields).flatMap(([number, value]) => {
      const tag = (wireType: number): Buffer => varint(BigInt(Number(number) * 8 + wireType));
      if (typeof value !== 'string') return [tag(wireTypes.varint), varint(BigInt(value))];
      const text = Buffer.from(value);
      return [tag(wireTypes.bytes), varint(BigInt(text.length)), text];
    }),
  );
}

function varint(value: bigint): Buffer {
  const bytes: number[] = [];
  for (; value > 0x7fn; value >>= 7n) bytes.push(Number(value & 0x7fn) | 0x80);
  return Buffer.from([...bytes, Number(value)]);
}

/** A decoded message. A field that is absent reads as zero or empty, as in proto3. */
export class Message {
  readonly #fields: [number, bigint | Buffer][] = [];

  constructor(buffer: Buffer) {
    let offset = 0;
    const take = (length: number): Buffer => {
      if (length > buffer.length - offset) throw new Error('the reply is cut short');
      return buffer.subarray(offset, (offset += length));
    };
    const integer = (): bigint => {
      let value = 0n;
      for (let shift = 0n; shift < 70n; shift += 7n) {
        const byte = take(1).readUInt8();
        value |= BigInt(byte & 0x7f) << shift;
        if (byte < 0x80) return value;
      }
      throw new Error('the reply is not protobuf');
    };
    while (offset < buffer.length) {
      const tag = Number(integer());
      const [number, wireType] = [Math.floor(tag / 8), tag % 8];
      if (wireType === wireTypes.varint) this.#fields.push([number, integer()]);
      else if (wireType === wireTypes.bytes) this.#fields.push([number, take(Number(integer()))]);
      else if (wireType === wireTypes.fixed64) take(8);
      else if (wireType === wireTypes.fixed32) take(4);
      else throw new Error('the reply is not protobuf');
    }
  }

  integer(number: number): bigint {
    return this.#values(number).findLast((value) => typeof value === 'bigint') ?? 0n;
  }

  texts(number: number): string[] {
    return this.#buffers(number).map((value) => value.toString());
  }

  bytes(number: number): Buffer {
    return this.#buffers(number).at(-1) ?? Buffer.alloc(0);
  }

  messages(number: number): Message[] {
    return this.#buffers(number).map((value) => new Message(value));
  }

  #buffers(number: number): Buffer[] {
    return this.#values(number).filter((value) => typeof value !== 'bigint');
  }

  #values(number: number): (bigint | Buffer)[] {
    return this.#fields.filter(([each]) => each === number).map(([, value]) => value);
  }
}
