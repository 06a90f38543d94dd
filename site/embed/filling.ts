/** An iframe's height is fixed by its snippet, so the plot takes what the rest of the embed leaves. */

const PROPERTY = "--filling-height";
const [LOWEST, TALL] = [200, 2000];
/** The sentence may grow by a line during a drag, when the plot must keep still. */
const SPARE = 20;

function fill(holder: HTMLElement): void {
  const plot = holder.querySelector(".plot");
  if (!plot || holder.querySelector("[data-pointer=dragging]")) return;
  const before = holder.style.getPropertyValue(PROPERTY);
  holder.style.setProperty(PROPERTY, `${TALL}px`);
  const room = innerHeight - (holder.offsetHeight - TALL);
  const height = Math.max(LOWEST, Math.min(room - SPARE, 1.25 * plot.clientWidth));
  const leeway = room - Number.parseFloat(before);
  const stillFits = leeway >= 0 && leeway <= 3 * SPARE;
  holder.style.setProperty(PROPERTY, stillFits ? before : `${Math.floor(height)}px`);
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
