using System;
using System.Text;
using static Mocapd.StreamException;

namespace Mocapd.Wire {
  /// <summary>The bytes of one message. Every read is checked against its length.</summary>
  sealed class MessageBytes {
    public const int PrefixSize = 4;
    public const int MaxSize = 4 << 20;

    readonly byte[] bytes;
    readonly int length;
    long unpacked;

    public MessageBytes(byte[] bytes, int length) {
      this.bytes = bytes;
      this.length = length;
    }

    public static bool HasIdentifier(byte[] start) =>
        start[8] == 'M' && start[9] == 'C' && start[10] == 'P' && start[11] == 'D';

    public Table Root() {
      Require(length >= 12 && (long)Unsigned(0, 4) == length - PrefixSize, "its size is not that of its prefix");
      Require(HasIdentifier(bytes), "it lacks the identifier MCPD");
      return new Table(this, Follow(PrefixSize));
    }

    public void Check(long at, long size) => Require(at >= 0 && at + size <= length, "a part lies outside it");

    /// <summary>Fields can share one vector, so a small message could otherwise unpack to gigabytes.</summary>
    public void Unpack(long at, long size) {
      Check(at, size);
      Require((unpacked += size) <= 2 * MaxSize, "it unpacks to more than 8 MiB");
    }

    public ulong Unsigned(long at, int size) {
      Check(at, size);
      ulong value = 0;
      for (int index = size - 1; index >= 0; index--) value = value << 8 | bytes[at + index];
      return value;
    }

    public long Follow(long at) {
      long offset = (long)Unsigned(at, 4);
      Require(offset > 0, "an offset points at itself");
      return at + offset;
    }

    /// <summary>Every platform that runs .NET or Unity is little-endian, as the wire is.</summary>
    public float Float(long at) {
      Check(at, 4);
      return (float)Finite(BitConverter.ToSingle(bytes, (int)at));
    }

    /// <summary>Copies the whole of the vector at a position, which is far quicker than reading each element.</summary>
    public T[] Scalars<T>(long at, int elementSize) where T : struct {
      long count = (long)Unsigned(at, 4);
      Unpack(at + 4, count * elementSize);
      var elements = new T[count];
      Buffer.BlockCopy(bytes, (int)at + 4, elements, 0, elements.Length * elementSize);
      return elements;
    }

    public float[] Floats(long at) {
      float[] numbers = Scalars<float>(at, sizeof(float));
      double sum = 0;
      foreach (float number in numbers) sum += number;
      Finite(sum);
      return numbers;
    }

    public double Double(long at) => Finite(BitConverter.Int64BitsToDouble((long)Unsigned(at, 8)));

    public Vec3 Vec3(long at) => new Vec3(Float(at), Float(at + 4), Float(at + 8));

    public string String(long at) {
      long size = (long)Unsigned(at, 4);
      Unpack(at + 4, size);
      Require(Unsigned(at + 4 + size, 1) == 0, "a string has no end");
      return Encoding.UTF8.GetString(bytes, (int)at + 4, (int)size);
    }

    static double Finite(double number) {
      Require(!double.IsNaN(number) && !double.IsInfinity(number), "a number is not finite");
      return number;
    }
  }

  /// <summary>A FlatBuffers table. A field is named by its slot, as Slots.cs gives it.</summary>
  struct Table {
    public readonly MessageBytes Bytes;
    readonly long start, vtable;
    readonly int fieldCount;

    public Table(MessageBytes bytes, long start) {
      Bytes = bytes;
      this.start = start;
      vtable = start - unchecked((int)bytes.Unsigned(start, 4));
      int vtableSize = (int)bytes.Unsigned(vtable, 2);
      Require(vtableSize >= 4 && vtableSize % 2 == 0, "a table's list of fields has an impossible size");
      bytes.Check(vtable, vtableSize);
      fieldCount = (vtableSize - 4) / 2;
    }

    public bool Has(int field) => OffsetOf(field) != 0;

    /// <summary>Where a field is, which must be there.</summary>
    public long At(int field) {
      Require(Has(field), "a required field is missing");
      return start + OffsetOf(field);
    }

    public byte Byte(int field) => (byte)Unsigned(field, 1, 0);
    public ushort UShort(int field, ushort fallback = 0) => (ushort)Unsigned(field, 2, fallback);
    public uint UInt(int field) => (uint)Unsigned(field, 4, 0);
    public int Int(int field, int fallback) => Has(field) ? unchecked((int)UInt(field)) : fallback;
    public ulong ULong(int field) => Unsigned(field, 8, 0);
    public long Long(int field) => unchecked((long)ULong(field));
    public double Double(int field, double fallback = 0) => Has(field) ? Bytes.Double(At(field)) : fallback;
    public Table Child(int field) => new Table(Bytes, Bytes.Follow(At(field)));
    public string String(int field) => Bytes.String(Bytes.Follow(At(field)));
    public string OptionalString(int field) => Has(field) ? String(field) : null;
    public float[] Floats(int field) => Bytes.Floats(Bytes.Follow(At(field)));
    public T[] Scalars<T>(int field, int size) where T : struct => Bytes.Scalars<T>(Bytes.Follow(At(field)), size);

    public T[] Vector<T>(int field, int elementSize, Func<MessageBytes, long, T> read, int limit = int.MaxValue) {
      long at = Bytes.Follow(At(field)), count = (long)Bytes.Unsigned(at, 4);
      Bytes.Unpack(at + 4, count * elementSize);
      Require(count <= limit, "a list is longer than any that a server sends");
      var elements = new T[count];
      for (int index = 0; index < count; index++) elements[index] = read(Bytes, at + 4 + index * elementSize);
      return elements;
    }

    public T[] OptionalVector<T>(int field, int elementSize, Func<MessageBytes, long, T> read) =>
        Has(field) ? Vector(field, elementSize, read) : Array.Empty<T>();

    int OffsetOf(int field) => field < fieldCount ? (int)Bytes.Unsigned(vtable + 4 + 2 * field, 2) : 0;

    ulong Unsigned(int field, int size, ulong fallback) => Has(field) ? Bytes.Unsigned(At(field), size) : fallback;
  }
}
