const CHARACTERS = ["#6cb2f5", "#e9a86a", "#b79cf2", "#62cdc0", "#ee8fb4", "#c3ce74"];

export const CLIP_COLOR = "#c5ccd6";
export const HIGHLIGHT_COLOR = "#ffd75e";
export const AXIS_COLORS = { X: "#f47272", Y: "#72d68a", Z: "#6aa9ff" };

/** A seam has the first grade whose limit, in centimetres, its cost is below. */
export const SEAM_GRADES = [
  { name: "smooth", below: 7, color: "#58c98b" },
  { name: "fair", below: 15, color: "#e8bf4f" },
  { name: "rough", below: Infinity, color: "#f2706a" },
];

export function characterColor(id: number): string {
  return CHARACTERS[(id + CHARACTERS.length - 1) % CHARACTERS.length];
}

export function seamGrade(costCm: number): (typeof SEAM_GRADES)[number] {
  return SEAM_GRADES.find(({ below }) => costCm < below) ?? SEAM_GRADES[SEAM_GRADES.length - 1];
}
