using System.Collections.Generic;
using System.Linq;
using System.Text.RegularExpressions;

namespace Mocapd {
  /// <summary>The names and parents of a rig or of a model. Parents come first, and -1 stands for none.</summary>
  sealed class Hierarchy {
    static readonly Regex Namespace = new Regex("^.*[:|]|^mixamorig[0-9]*");
    static readonly Regex Word = new Regex(@"\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{Lo}]+|[0-9]+");

    readonly int[] parents;

    public Hierarchy(IEnumerable<string> names, IEnumerable<int> parents) {
      Names = names.ToArray();
      Words = Names.Select(Split).ToArray();
      this.parents = parents.ToArray();
    }

    public string[] Names { get; }

    /// <summary>For mixamorig:LeftForeArm, "left fore arm".</summary>
    public string[] Words { get; }

    public int Count => parents.Length;

    /// <summary>The one with this name, or the first that differs only in case, punctuation or namespace.</summary>
    public int Find(string name) {
      int exact = System.Array.IndexOf(Names, name);
      string key = Split(name).Replace(" ", "");
      if (exact >= 0 || key == "") return exact;
      return System.Array.FindIndex(Words, words => words.Replace(" ", "") == key);
    }

    /// <summary>The way down from below <c>top</c> to <c>bottom</c>. It is empty if there is no such way.</summary>
    public List<int> Chain(int top, int bottom) {
      var chain = new List<int>();
      for (; bottom > top; bottom = parents[bottom]) chain.Add(bottom);
      if (bottom != top) chain.Clear();
      chain.Reverse();
      return chain;
    }

    public IEnumerable<int> Below(int top) => Enumerable.Range(0, Count).Where(index => Chain(top, index).Count > 0);

    /// <summary>The lowest ancestor that two share.</summary>
    public int Fork(int a, int b) {
      while (a != b) {
        if (a > b) a = parents[a];
        else b = parents[b];
      }
      return a;
    }

    public static string Split(string name) =>
        string.Join(" ", Word.Matches(Namespace.Replace(name, "")).Cast<Match>().Select(word => word.Value))
            .ToLowerInvariant();
  }
}
