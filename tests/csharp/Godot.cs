// A stand-in for the few Godot types that the manual and the tests name, written from Godot's class reference.
namespace Godot {
  public class Json {
    public static string Stringify(string data) => "\"" + data + "\"";
  }

  public class Node {
    public virtual void _Ready() { }
    public virtual void _ExitTree() { }
  }

  public static class GD {
    public static void Print(string what) => System.Console.WriteLine(what);
  }
}
