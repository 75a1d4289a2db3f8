using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;

namespace Mocapd.Wire {
  /// <summary>Writes the client's messages, front to back: a table, and then whatever it points to.</summary>
  sealed class Requests {
    const int MaxSize = 16 << 10;
    const int SlotSize = 8;  // Every field gets this much, which aligns any scalar.

    readonly List<byte> bytes = new List<byte>();

    public static byte[] Ping() => new Requests().Message(Body.Ping, new object[0]);

    public static byte[] Describe(uint view, ulong cookie) =>
        new Requests().Message(Body.Describe, new object[] { (long)view, unchecked((long)cookie) });

    /// <summary>It is always longer than a challenge, so it needs no padding.</summary>
    public static byte[] Subscribe(Subscription subscription, ulong cookie) {
      StreamOptions options = subscription.Options;
      object[] optionFields = {
        (long)options.Format, (long)options.Axes, BitConverter.DoubleToInt64Bits(options.MetresPerUnit),
        (long)options.RateDivisor, options.Joints, options.PackedRotations ? 1L : 0L,
      };
      string token = string.IsNullOrEmpty(subscription.Token) ? null : subscription.Token;
      object[] fields = {
        subscription.Characters, optionFields, unchecked((long)cookie), null, token, subscription.AllowAbsent ? 1L : 0L,
      };
      return new Requests().Message(Body.Subscribe, fields);
    }

    byte[] Message(Body type, object[] fields) {
      Append(0, 8);
      bytes.AddRange(Encoding.ASCII.GetBytes("MCPD"));
      Fill(MessageBytes.PrefixSize, new object[] { (long)type, fields });
      Set(0, bytes.Count - MessageBytes.PrefixSize, 4);
      if (bytes.Count > MaxSize) throw new ArgumentException("the names and the token take more than 16 KiB");
      return bytes.ToArray();
    }

    /// <summary>A long is a scalar's bits, and an array of objects a table, in which null is an absent field.</summary>
    void Fill(int slot, object value) {
      if (value is long) {
        Set(slot, (long)value, SlotSize);
      } else if (value is string) {
        Set(slot, AppendString((string)value) - slot, 4);
      } else if (value is string[]) {
        Set(slot, AppendStrings((string[])value) - slot, 4);
      } else if (value != null) {
        Set(slot, AppendTable((object[])value) - slot, 4);
      }
    }

    int AppendTable(object[] fields) {
      int vtable = Append(4 + 2 * fields.Length, 2);
      Append(SlotSize * (1 + fields.Length), 2);
      for (int field = 0; field < fields.Length; field++) Append(fields[field] == null ? 0 : SlotSize * (1 + field), 2);
      int table = Append(0, SlotSize);
      Set(table, table - vtable, 4);
      FillSlots(fields, SlotSize);
      return table;
    }

    int AppendStrings(string[] texts) {
      if (texts.Contains(null)) throw new ArgumentException("a name is null");
      int vector = Append(texts.Length, 4);
      FillSlots(texts, 4);
      return vector;
    }

    int AppendString(string text) {
      int start = Append(Encoding.UTF8.GetByteCount(text), 4);
      bytes.AddRange(Encoding.UTF8.GetBytes(text + '\0'));
      return start;
    }

    void FillSlots(object[] values, int size) {
      int first = bytes.Count;
      bytes.AddRange(new byte[size * values.Length]);
      for (int index = 0; index < values.Length; index++) Fill(first + size * index, values[index]);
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
