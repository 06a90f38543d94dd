/** An iframe's height is fixed by its snippet, so the plot takes what the rest of the embed leaves. */

const PROPERTY = "--filling-height";
const [LOWEST, TALL] = [200, 2000];
/** The sentence may grow by a line during a drag, when the plot must keep still. */
const SPARE = 20;

function fill(holder: HTMLElement): void {
  const plot = holder.querySelector(".plot");
  if (!plot || holder.querySelector("[data-pointer=dragging], [data-presenting]")) return;
  const before = Number.parseFloat(holder.style.getPropertyValue(PROPERTY));
  const heightWith = (plotHeight: number) => {
    holder.style.setProperty(PROPERTY, `${plotHeight}px`);
    return holder.offsetHeight;
  };
  // A figure may stack several plots.
  const tall = heightWith(TALL);
  const rows = Math.round((heightWith(2 * TALL) - tall) / TALL);
  const room = innerHeight - (tall - rows * TALL);
  const leeway = room - rows * before;
  const height = Math.max(LOWEST, Math.min((room - SPARE) / rows, 1.5 * plot.clientWidth));
  heightWith(leeway >= 0 && leeway <= 3 * SPARE ? before : Math.floor(height));
}

/** Keeps the plot inside `holder` filling the window, as that and the text around the plot change. */
export function keepFilling(holder: HTMLElement): void {
  let frame = 0;
  const soon = () => {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(() => fill(holder));
  };
  new MutationObserver(soon).observe(holder, { childList: true, characterData: true, subtree: true });
  addEventListener("resize", soon);
  addEventListener("pointerup", soon);
}
