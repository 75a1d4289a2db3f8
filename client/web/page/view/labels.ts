export interface Label {
  text: string;
  kind: "character" | "joint" | "chosen";
  /** Pixels from the view's top left. */
  x: number;
  y: number;
}

// A label's size is estimated, in pixels, since measuring it would force a layout.
const LINE_HEIGHT = 12;
const LETTER_WIDTH = 6;
const MAX_LABELS = 300;

/** Text over a view. */
export class Labels {
  readonly element = Object.assign(document.createElement("div"), { className: "labels" });

  /** A joint's name is left out where it would cover an earlier one. */
  show(labels: readonly Label[]): void {
    const shown: Label[] = [];
    for (const label of labels) {
      if (shown.length === MAX_LABELS) break;
      if (label.kind !== "joint" || !shown.some((other) => overlap(label, other))) shown.push(label);
    }
    const spans = this.element.children;
    while (spans.length > shown.length) spans[spans.length - 1].remove();
    shown.forEach(({ text, kind, x, y }, index) => {
      const span = (spans.item(index) ?? this.element.appendChild(document.createElement("span"))) as HTMLElement;
      if (span.textContent !== text) span.textContent = text;
      span.className = kind;
      span.style.translate = `${x.toFixed(1)}px ${y.toFixed(1)}px`;
    });
  }
}

function overlap(a: Label, b: Label): boolean {
  const left = a.x < b.x ? a : b;
  return Math.abs(a.y - b.y) < LINE_HEIGHT && Math.abs(a.x - b.x) < LETTER_WIDTH * left.text.length;
}
