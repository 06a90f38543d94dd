/** Build-time pictures count towards the first load, so they keep only what a reader sees. */
const DOT = /<circle class="dot tone-dot" cx="([\d.]+)%" cy="([\d.]+)%" r="([\d.]+)"><\/circle>/g;
const MANY_DOTS = new RegExp(`(?:${DOT.source}){8,}`, "g");

const rounded = (decimals: number) => (text: string) =>
  text.replace(/\d+\.\d+/g, (number) => String(Number(Number(number).toFixed(decimals))));

/** Strokes too short to see, whose round ends are the dots. */
function asOnePath(circles: string): string {
  let [x, y, width, d] = [0, 0, 0, ""];
  for (const [, across, down, radius] of circles.matchAll(DOT)) {
    const [toX, toY] = [Math.round(5 * Number(across)), Math.round(3 * Number(down))];
    d += `m${toX - x} ${toY - y}h.001`;
    [x, y, width] = [toX, toY, 2 * Number(radius) - 1];
  }
  const path = `<path class="stroke tone-dot" style="stroke-width:${width}px" stroke-linecap="round" d="${d}"/>`;
  return `<svg class="shapes" width="100%" height="100%" viewBox="0 0 500 300" preserveAspectRatio="none">${path}</svg>`;
}

/** The picture is laid out for a wide plot, and may be shown in a narrow one. */
function fewerTicks(ticks: string): string {
  const each = ticks.match(/<text.*?<\/text>/g) ?? [];
  return each.length > 5 ? each.filter((_, index) => index % 2 === 0).join("") : ticks;
}

/** Drops grid lines, hooks for scripts, and digits finer than a pixel. */
export const economical = (picture: string): string =>
  picture
    .replace(/<g><line [^>]*><\/line>(<text.*?<\/text>)<\/g>/g, "$1")
    .replace(/(<text [^>]*dy="1.3em"[^>]*>[^<]*<\/text>)+/g, fewerTicks)
    .replace(/ tabindex="0" role="application"[^>]*| data-[\w-]+(="[^"]*")?/g, "")
    .replace(/ (d|[xy][12])="[^"%]*"|rotate\(.*?\)/g, rounded(0))
    .replace(MANY_DOTS, asOnePath)
    .replace(/="[-\d.]+%"/g, rounded(1));
