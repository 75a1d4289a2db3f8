import { MocapdError } from "./error.js";

const utf8 = new TextDecoder("utf-8", { ignoreBOM: true });

export function malformed(reason: string): never {
  throw new MocapdError("malformed", `a stream message cannot be read: ${reason}`);
}

/**
 * A FlatBuffers table, whose fields are numbered as the schema lists them. The reader of the `flatbuffers` package
 * checks nothing; this one throws a RangeError for whatever lies outside the message.
 */
export class Table {
  readonly #vtable: number;

  /** `pointer` is the place of the offset that leads to the table. */
  static at(data: DataView, pointer: number): Table {
    return new Table(data, pointer + data.getUint32(pointer, true));
  }

  private constructor(
    private readonly data: DataView,
    private readonly start: number,
  ) {
    this.#vtable = start - data.getInt32(start, true);
  }

  uint8(field: number): number {
    const at = this.#find(field);
    return at && this.data.getUint8(at);
  }

  uint16(field: number, absent = 0): number {
    const at = this.#find(field);
    return at ? this.data.getUint16(at, true) : absent;
  }

  int32(field: number, absent = 0): number {
    const at = this.#find(field);
    return at ? this.data.getInt32(at, true) : absent;
  }

  uint32(field: number): number {
    return this.int32(field) >>> 0;
  }

  /** Exact up to 2^53. */
  number64(field: number): number {
    const at = this.#find(field);
    return at && this.data.getUint32(at, true) + this.data.getInt32(at + 4, true) * 2 ** 32;
  }

  int64(field: number): bigint {
    const at = this.#find(field);
    return at ? this.data.getBigInt64(at, true) : 0n;
  }

  float64(field: number, absent = 0): number {
    const at = this.#find(field);
    return at ? this.data.getFloat64(at, true) : absent;
  }

  struct<T>(field: number, read: (data: DataView, at: number) => T): T | undefined {
    const at = this.#find(field);
    return at ? read(this.data, at) : undefined;
  }

  table(field: number): Table | undefined {
    const at = this.#find(field);
    return at ? Table.at(this.data, at) : undefined;
  }

  string(field: number): string | undefined {
    const bytes = this.#bytes(field, 1);
    return bytes && utf8.decode(bytes);
  }

  strings(field: number): string[] | undefined {
    const texts = this.list(field, 4, (_, pointer) => this.#bytesAt(pointer, 1));
    // Entries may point at the same bytes, so a small message could otherwise decode to gigabytes.
    const length = texts?.reduce((sum, text) => sum + text.length, 0) ?? 0;
    if (length > this.data.byteLength) malformed("its names are longer than itself");
    return texts?.map((text) => utf8.decode(text));
  }

  /** `size` is the bytes of one element. */
  list<T>(field: number, size: number, read: (data: DataView, at: number) => T): T[] | undefined {
    const bytes = this.#bytes(field, size);
    if (!bytes) return undefined;
    const first = bytes.byteOffset - this.data.byteOffset;
    return Array.from({ length: bytes.length / size }, (_, index) => read(this.data, first + index * size));
  }

  /** Shares the message's memory where that is aligned. */
  floats(field: number): Float32Array | undefined {
    const bytes = this.#bytes(field, 4);
    if (!bytes) return undefined;
    const aligned = bytes.byteOffset % 4 === 0 ? bytes : bytes.slice();
    return new Float32Array(aligned.buffer, aligned.byteOffset, aligned.length / 4);
  }

  /** The place of a field's value, or 0 if it is absent. */
  #find(field: number): number {
    const slot = 4 + 2 * field;
    const offset = slot < this.data.getUint16(this.#vtable, true) ? this.data.getUint16(this.#vtable + slot, true) : 0;
    return offset && this.start + offset;
  }

  #bytes(field: number, size: number): Uint8Array | undefined {
    const pointer = this.#find(field);
    return pointer ? this.#bytesAt(pointer, size) : undefined;
  }

  #bytesAt(pointer: number, size: number): Uint8Array {
    const first = pointer + this.data.getUint32(pointer, true) + 4;
    const length = this.data.getUint32(first - 4, true) * size;
    if (first + length > this.data.byteLength) throw new RangeError();
    return new Uint8Array(this.data.buffer, this.data.byteOffset + first, length);
  }
}
