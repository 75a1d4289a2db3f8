using System;
using System.Collections.Generic;
using System.Linq;

namespace Mocapd {
  /// <summary>
  /// A JSON value, under a name that Godot does not have too. <c>new MocapdJson { ["time"] = 2 }</c> is an object, and
  /// a cast reads a string, a number or a boolean. JSON's null, and a member that is absent, are C#'s null.
  /// It converts to and from <see cref="Json"/> without a cast or a copy, so it serves wherever that does.
  /// </summary>
  public sealed class MocapdJson {
    readonly Json json;
    MocapdJson[] items;  // An array never changes, so its items are converted once.

    /// <summary>An empty object.</summary>
    public MocapdJson() : this(new Json()) { }

    MocapdJson(Json json) {
      this.json = json;
      json.Wrapper = this;
    }

    public static MocapdJson Array(params MocapdJson[] items) => Json.Array(items.Select(item => item?.json).ToArray());

    /// <exception cref="FormatException">The text is not JSON, or is more than 64 deep.</exception>
    public static MocapdJson Parse(string text) => Json.Parse(text);

    public MocapdJson this[string key] {
      get { return json[key]; }
      set { json[key] = value; }
    }

    public MocapdJson this[int index] => json[index];
    public IReadOnlyList<MocapdJson> Items => items ?? (items = json.Items.Select(Wrap).ToArray());

    /// <summary>Those that it has now.</summary>
    public IReadOnlyDictionary<string, MocapdJson> Members =>
        json.Members.ToDictionary(member => member.Key, member => Wrap(member.Value));

    public static implicit operator MocapdJson(Json json) => Wrap(json);
    public static implicit operator Json(MocapdJson value) => value?.json;

    public static implicit operator MocapdJson(string text) => Wrap(text);
    public static implicit operator MocapdJson(bool truth) => Wrap(truth);
    public static implicit operator MocapdJson(int number) => Wrap(number);
    public static implicit operator MocapdJson(uint number) => Wrap(number);
    public static implicit operator MocapdJson(long number) => Wrap(number);
    public static implicit operator MocapdJson(ulong number) => Wrap(number);
    public static implicit operator MocapdJson(double number) => Wrap(number);

    public static explicit operator string(MocapdJson value) => (string)value?.json;
    public static explicit operator bool(MocapdJson value) => (bool)value?.json;
    public static explicit operator long(MocapdJson value) => (long)value?.json;
    public static explicit operator int(MocapdJson value) => (int)value?.json;
    public static explicit operator ulong(MocapdJson value) => (ulong)value?.json;
    public static explicit operator double(MocapdJson value) => (double)value?.json;

    /// <summary>JSON text, on one line.</summary>
    public override string ToString() => json.ToString();

    static MocapdJson Wrap(Json json) => json == null ? null : json.Wrapper ?? new MocapdJson(json);
  }
}
