/** As 1:02.50. */
export function timecode(seconds: number): string {
  const hundredths = Math.round(seconds * 100);
  return `${Math.floor(hundredths / 6000)}:${((hundredths % 6000) / 100).toFixed(2).padStart(5, "0")}`;
}

/** With no more than so many decimals, and no trailing zeros. */
export function rounded(value: number, decimals: number): string {
  return String(Number(value.toFixed(decimals)));
}

/** As `toFixed`, but never "-0.0". */
export function fixed(value: number, decimals: number): string {
  return Number(value.toFixed(decimals)).toFixed(decimals);
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** A reason that names its file, as most of the server's do already. */
export function aboutFile(file: string, reason: string): string {
  return reason.includes(file) ? reason : `${file}: ${reason}`;
}
