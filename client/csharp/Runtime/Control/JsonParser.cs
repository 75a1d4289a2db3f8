using System;
using System.Collections.Generic;
using System.Globalization;
using System.Text;
using System.Text.RegularExpressions;

namespace Mocapd {
  /// <summary>Unity has no general JSON reader of its own, and this package fetches nothing.</summary>
  sealed class JsonParser {
    const int MaxDepth = 64;
    static readonly Regex Number = new Regex(@"\G-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?[0-9]+)?");
    static readonly Regex CodeUnit = new Regex(@"\G[0-9a-fA-F]{4}");

    readonly string text;
    int at;

    public JsonParser(string text) {
      this.text = text;
    }

    public Json ReadDocument() {
      Json value = ReadValue(0);
      SkipSpace();
      Expect(at == text.Length, "the end");
      return value;
    }

    Json ReadValue(int depth) {
      Expect(depth < MaxDepth, "a depth of at most 64");
      if (Take("{")) return ReadObject(depth);
      if (Take("[")) return ReadArray(depth);
      if (Take("\"")) return ReadString();
      if (Take("true")) return true;
      if (Take("false")) return false;
      return Take("null") ? null : ReadNumber();
    }

    Json ReadObject(int depth) {
      var members = new Json();
      if (Take("}")) return members;
      do {
        Expect(Take("\""), "a key");
        string key = ReadString();
        Expect(Take(":"), "a colon");
        members[key] = ReadValue(depth + 1);
      } while (Take(","));
      Expect(Take("}"), "a comma or }");
      return members;
    }

    Json ReadArray(int depth) {
      if (Take("]")) return Json.Array();
      var items = new List<Json>();
      do items.Add(ReadValue(depth + 1));
      while (Take(","));
      Expect(Take("]"), "a comma or ]");
      return Json.Array(items.ToArray());
    }

    string ReadString() {
      var result = new StringBuilder();
      for (char next = NextInString(); next != '"'; next = NextInString()) {
        result.Append(next == '\\' ? ReadEscape() : next);
      }
      return result.ToString();
    }

    char NextInString() {
      Expect(at < text.Length && text[at] >= ' ', "the end of the string");
      return text[at++];
    }

    char ReadEscape() {
      char letter = NextInString();
      if (letter == 'u') return (char)Convert.ToUInt16(Read(CodeUnit, "four hexadecimal digits"), 16);
      int index = "\"\\/bfnrt".IndexOf(letter);
      Expect(index >= 0, "an escape");
      return "\"\\/\b\f\n\r\t"[index];
    }

    Json ReadNumber() {
      string digits = Read(Number, "a value");
      if (long.TryParse(digits, NumberStyles.Integer, CultureInfo.InvariantCulture, out long whole)) return whole;
      bool fits = double.TryParse(digits, NumberStyles.Float, CultureInfo.InvariantCulture, out double number);
      Expect(fits && !double.IsInfinity(number), "a smaller number");
      return number;
    }

    string Read(Regex pattern, string what) {
      Match match = pattern.Match(text, at);
      Expect(match.Success, what);
      at += match.Length;
      return match.Value;
    }

    bool Take(string word) {
      SkipSpace();
      if (string.CompareOrdinal(text, at, word, 0, word.Length) != 0) return false;
      at += word.Length;
      return true;
    }

    void SkipSpace() {
      while (at < text.Length && " \t\r\n".IndexOf(text[at]) >= 0) at++;
    }

    void Expect(bool found, string what) {
      if (!found) throw new FormatException($"expected {what} at character {at + 1} of the JSON");
    }
  }
}
