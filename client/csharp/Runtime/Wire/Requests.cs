using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;

namespace Mocapd.Wire {
  /// <summary>Writes the client's messages, front to back: a table, and then whatever it points to.</summary>
  sealed class Requests {
    const int MaxSize = 16 << 10;
    const int SlotSize = 8;  // Every field gets a multiple of this, which aligns any scalar or struct.

    readonly List<byte> bytes = new List<byte>();

    /// <summary>A table's values by slot. One that is null or is not there is an absent field.</summary>
    sealed class Fields : Dictionary<int, object> {
      public object[] InOrder() {
        var values = new object[Count == 0 ? 0 : Keys.Max() + 1];
        foreach (KeyValuePair<int, object> entry in this) values[entry.Key] = entry.Value;
        return values;
      }
    }

    public static byte[] Ping() => new Requests().Message(Body.Ping, new Fields());

    public static byte[] Describe(uint view, ulong cookie) => new Requests().Message(Body.Describe, new Fields {
      [DescribeSlot.View] = (long)view,
      [DescribeSlot.Cookie] = unchecked((long)cookie),
    });

    /// <summary>It is always longer than a challenge, so it needs no padding.</summary>
    public static byte[] Subscribe(Subscription subscription, Vicinity? vicinity, ulong cookie) =>
        new Requests().Message(Body.Subscribe, new Fields {
          [SubscribeSlot.Characters] = subscription.Characters,
          [SubscribeSlot.Options] = FieldsOf(subscription.Options),
          [SubscribeSlot.Cookie] = unchecked((long)cookie),
          [SubscribeSlot.Token] = string.IsNullOrEmpty(subscription.Token) ? null : subscription.Token,
          [SubscribeSlot.AllowAbsent] = subscription.AllowAbsent ? 1L : 0L,
          [SubscribeSlot.Vicinity] = StructOf(vicinity),
        });

    public static byte[] SetVicinity(Vicinity? vicinity, ulong cookie) =>
        new Requests().Message(Body.SetVicinity, new Fields {
          [SetVicinitySlot.Vicinity] = StructOf(vicinity),
          [SetVicinitySlot.Cookie] = unchecked((long)cookie),
        });

    static double[] StructOf(Vicinity? vicinity) {
      if (vicinity == null) return null;
      Vec3 centre = vicinity.Value.Centre;
      return new[] { centre.X, centre.Y, centre.Z, vicinity.Value.Radius };
    }

    static Fields FieldsOf(StreamOptions options) => new Fields {
      [OptionsSlot.Format] = (long)options.Format,
      [OptionsSlot.Axes] = (long)options.Axes,
      [OptionsSlot.MetresPerUnit] = BitConverter.DoubleToInt64Bits(options.MetresPerUnit),
      [OptionsSlot.RateDivisor] = (long)options.RateDivisor,
      [OptionsSlot.Joints] = options.Joints,
      [OptionsSlot.PackedRotations] = options.PackedRotations ? 1L : 0L,
    };

    byte[] Message(Body type, Fields body) {
      Append(0, 8);
      bytes.AddRange(Encoding.ASCII.GetBytes("MCPD"));
      Fill(MessageBytes.PrefixSize, new Fields { [MessageSlot.BodyType] = (long)type, [MessageSlot.Body] = body });
      Set(0, bytes.Count - MessageBytes.PrefixSize, 4);
      if (bytes.Count > MaxSize) throw new ArgumentException("the names and the token take more than 16 KiB");
      return bytes.ToArray();
    }

    /// <summary>Writes one field or element. A long holds the bits of any scalar, and doubles are a struct.</summary>
    void Fill(int slot, object value) {
      if (value is long) {
        Set(slot, (long)value, SlotSize);
      } else if (value is double[]) {
        foreach (double number in (double[])value) {
          Set(slot, BitConverter.DoubleToInt64Bits(number), SlotSize);
          slot += SlotSize;
        }
      } else if (value is string) {
        Set(slot, AppendString((string)value) - slot, 4);
      } else if (value is string[]) {
        Set(slot, AppendStrings((string[])value) - slot, 4);
      } else if (value != null) {
        Set(slot, AppendTable(((Fields)value).InOrder()) - slot, 4);
      }
    }

    int AppendTable(object[] fields) {
      int vtable = Append(4 + 2 * fields.Length, 2);
      Append(SlotSize + fields.Sum(FieldSize), 2);
      int offset = SlotSize;
      foreach (object value in fields) {
        Append(value == null ? 0 : offset, 2);
        offset += FieldSize(value);
      }
      int table = Append(0, SlotSize);
      Set(table, table - vtable, 4);
      FillSlots(fields, FieldSize);
      return table;
    }

    static int FieldSize(object value) => SlotSize * ((value as double[])?.Length ?? 1);

    int AppendStrings(string[] texts) {
      if (texts.Contains(null)) throw new ArgumentException("a name is null");
      int vector = Append(texts.Length, 4);
      FillSlots(texts, _ => 4);
      return vector;
    }

    int AppendString(string text) {
      int start = Append(Encoding.UTF8.GetByteCount(text), 4);
      bytes.AddRange(Encoding.UTF8.GetBytes(text + '\0'));
      return start;
    }

    void FillSlots(object[] values, Func<object, int> sizeOf) {
      int slot = bytes.Count;
      bytes.AddRange(new byte[values.Sum(sizeOf)]);
      foreach (object value in values) {
        Fill(slot, value);
        slot += sizeOf(value);
      }
    }

    /// <summary>Aligns the value to its size, and returns where it went.</summary>
    int Append(long value, int size) {
      while (bytes.Count % size != 0) bytes.Add(0);
      bytes.AddRange(new byte[size]);
      Set(bytes.Count - size, value, size);
      return bytes.Count - size;
    }

    void Set(int at, long value, int size) {
      for (int index = 0; index < size; index++) bytes[at + index] = (byte)(value >> 8 * index & 0xFF);
    }
  }
}
