namespace Mocapd.Wire {
  /// <summary>
  /// Turns any number of moves of a vicinity into few messages, of which the last has the last move. Any thread may
  /// use <see cref="Wanted"/>, and the rest belongs to the subscriber's.
  /// </summary>
  sealed class VicinityMoves {
    const double RestSeconds = 1.0 / 30;

    readonly object wantedLock = new object();
    Vicinity? wanted;
    double restEnd;

    public Vicinity? Wanted {
      get { lock (wantedLock) return wanted; }
      set { lock (wantedLock) wanted = value; }
    }

    /// <summary>What the last message carried.</summary>
    public Vicinity? Sent { get; private set; }

    /// <summary>Whether it has moved since it was sent, and that was long enough ago.</summary>
    public bool IsDue => Subscriber.Now >= restEnd && !AreSame(Wanted, Sent);

    /// <summary>Gives the vicinity for a message, and counts it as sent.</summary>
    public Vicinity? Take() {
      restEnd = Subscriber.Now + RestSeconds;
      return Sent = Wanted;
    }

    static bool AreSame(Vicinity? a, Vicinity? b) =>
        a.HasValue && b.HasValue ? a.Value.Equals(b.Value) : a.HasValue == b.HasValue;
  }
}
