// As much of a TLS ClientHello (RFC 8446, 4.1.2 and 5.1) as tells that it is whole, and which name it asks for.
// Node would parse one only by answering it.

export type Hello = { serverName: string } | 'incomplete' | 'invalid';

const maxHelloBytes = 32 * 1024;

const [handshakeRecord, clientHello, serverNameExtension] = [22, 1, 0];
const [recordHeader, messageHeader] = [5, 4];

/** `serverName` is empty if the client dialled an address. */
export function readHello(bytes: Buffer): Hello {
  const fragments: Buffer[] = [];
  let offset = 0;
  while (offset < bytes.length && bytes[offset] === handshakeRecord) {
    if (offset + recordHeader > bytes.length) return 'incomplete';
    const end = offset + recordHeader + bytes.readUInt16BE(offset + 3);
    if (bytes[offset + 1] !== 3 || end === offset + recordHeader || end > maxHelloBytes) return 'invalid';
    if (end > bytes.length) return 'incomplete';
    fragments.push(bytes.subarray(offset + recordHeader, end));
    offset = end;
  }
  const message = Buffer.concat(fragments);
  if (message.length > 0 && message[0] !== clientHello) return 'invalid';
  const length = message.length < messageHeader ? Infinity : messageHeader + message.readUIntBE(1, 3);
  if (message.length < length) return offset < bytes.length ? 'invalid' : 'incomplete';
  try {
    return { serverName: serverNameIn(message.subarray(messageHeader, length)) };
  } catch {
    return 'invalid';
  }
}

/** Splits off a field that starts with its length. */
function vector(bytes: Buffer, lengthBytes: number): [field: Buffer, rest: Buffer] {
  const end = lengthBytes + bytes.readUIntBE(0, lengthBytes);
  if (end > bytes.length) throw new RangeError('the field is cut short');
  return [bytes.subarray(lengthBytes, end), bytes.subarray(end)];
}

function serverNameIn(body: Buffer): string {
  // After the version and the random bytes come the session, the ciphers and the compression methods.
  const rest = [1, 2, 1].reduce((bytes, lengthBytes) => vector(bytes, lengthBytes)[1], body.subarray(34));
  let extensions = rest.length > 0 ? vector(rest, 2)[0] : rest;
  while (extensions.length > 0) {
    const [content, next] = vector(extensions.subarray(2), 2);
    if (extensions.readUInt16BE() === serverNameExtension)
      return vector(vector(content, 2)[0].subarray(1), 2)[0].toString('latin1').toLowerCase();
    extensions = next;
  }
  return '';
}
