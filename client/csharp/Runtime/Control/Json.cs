using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Text;

namespace Mocapd {
  /// <summary>
  /// A JSON value. <c>new Json { ["time"] = 2 }</c> is an object, and a cast reads a string, a number or a boolean.
  /// JSON's null, and a member that is absent, are C#'s null. Godot has a Json too, so there use
  /// <see cref="MocapdJson"/>.
  /// </summary>
  public sealed class Json {
    // A dictionary, a list, a string, a bool, a long or a double.
    readonly object value;

    /// <summary>Kept so that a value is the same object each time that it is converted.</summary>
    internal MocapdJson Wrapper;

    /// <summary>An empty object.</summary>
    public Json() : this(new Dictionary<string, Json>()) { }

    Json(object value) {
      this.value = value;
    }

    public static Json Array(params Json[] items) => new Json(items.ToList());

    /// <exception cref="FormatException">The text is not JSON, or is more than 64 deep.</exception>
    public static Json Parse(string text) => new JsonParser(text).ReadDocument();

    public Json this[string key] {
      get { return Members.TryGetValue(key, out Json member) ? member : null; }
      set { As<Dictionary<string, Json>>(this, "an object")[key] = value; }
    }

    public Json this[int index] => Items[index];
    public IReadOnlyList<Json> Items => As<List<Json>>(this, "an array");
    public IReadOnlyDictionary<string, Json> Members => As<Dictionary<string, Json>>(this, "an object");

    public static implicit operator Json(string text) => text == null ? null : new Json(text);
    public static implicit operator Json(bool truth) => new Json(truth);
    public static implicit operator Json(int number) => new Json((long)number);
    public static implicit operator Json(uint number) => new Json((long)number);
    public static implicit operator Json(long number) => new Json(number);
    public static implicit operator Json(ulong number) => new Json(checked((long)number));

    public static implicit operator Json(double number) {
      if (double.IsNaN(number) || double.IsInfinity(number)) throw new ArgumentException("JSON numbers are finite");
      return new Json(number);
    }

    public static explicit operator string(Json json) => json == null ? null : As<string>(json, "a string");
    public static explicit operator bool(Json json) => As<bool>(json, "a boolean");
    public static explicit operator long(Json json) => As<long>(json, "a whole number");
    public static explicit operator int(Json json) => checked((int)(long)json);
    public static explicit operator ulong(Json json) => checked((ulong)(long)json);
    public static explicit operator double(Json json) =>
        json?.value is long ? (long)json : As<double>(json, "a number");

    /// <summary>JSON text, on one line.</summary>
    public override string ToString() {
      if (value is string) return Quote((string)value);
      if (value is bool) return (bool)value ? "true" : "false";
      if (value is long) return ((long)value).ToString(CultureInfo.InvariantCulture);
      if (value is double) return ((double)value).ToString("R", CultureInfo.InvariantCulture);
      if (value is List<Json>) return "[" + string.Join(",", Items.Select(TextOf)) + "]";
      return "{" + string.Join(",", Members.Select(member => Quote(member.Key) + ":" + TextOf(member.Value))) + "}";
    }

    static string TextOf(Json json) => json?.ToString() ?? "null";

    static T As<T>(Json json, string kind) {
      if (json?.value is T) return (T)json.value;
      throw new InvalidCastException($"the JSON value is not {kind}");
    }

    static string Quote(string text) {
      var quoted = new StringBuilder("\"");
      foreach (char character in text) {
        if (character == '"' || character == '\\') quoted.Append('\\');
        if (character >= ' ') quoted.Append(character);
        else quoted.Append("\\u").Append(((int)character).ToString("x4"));
      }
      return quoted.Append('"').ToString();
    }
  }
}
