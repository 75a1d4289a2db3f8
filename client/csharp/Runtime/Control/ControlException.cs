using System;

namespace Mocapd {
  /// <summary>A call that the server refused, or that got no proper answer.</summary>
  public sealed class ControlException : Exception {
    internal ControlException(string kind, string message, int code = 0, Json details = null) : base(message) {
      Kind = kind;
      Code = code;
      Details = details;
      Path = (string)details?["path"];
    }

    /// <summary>The server's kind, or else unreachable, timeout, disconnected, wrong_port or bad_reply.</summary>
    public string Kind { get; }

    /// <summary>The JSON-RPC code of a refusal, or else 0.</summary>
    public int Code { get; }

    /// <summary>The parameter at fault, or null.</summary>
    public string Path { get; }

    /// <summary>All of a refusal's data, or null.</summary>
    public Json Details { get; }
  }
}
