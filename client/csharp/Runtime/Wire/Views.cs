using System.Collections.Generic;

namespace Mocapd.Wire {
  /// <summary>The latest description of each character on one connection.</summary>
  sealed class Views {
    const int MaxCharacters = 4096;

    readonly Dictionary<uint, Description> byCharacter = new Dictionary<uint, Description>();

    /// <summary>Takes note of a message. If it is a frame, returns that with its description.</summary>
    public Frame Accept(Message message) {
      switch (message.Type) {
        case Body.Description:
          var description = (Description)message.Content;
          byCharacter[description.Character] = description;
          StreamException.Require(byCharacter.Count <= MaxCharacters, "there are more than 4,096 characters");
          return null;
        case Body.Farewell:
          foreach (uint character in ((Farewell)message.Content).Characters) byCharacter.Remove(character);
          return null;
        case Body.Frame:
          var frame = (Frame)message.Content;
          bool isKnown = byCharacter.TryGetValue(frame.Character, out Description known) && known.View == frame.View;
          StreamException.Require(isKnown, "a frame came before its description");
          frame.Attach(known);
          return frame;
        default:
          return null;
      }
    }
  }
}
