"""The report's stylesheet. The report must stand alone, so it carries the site's colours with it."""

from leverline.figures.colours import COLOURS_CSS

FONT = 'system-ui, -apple-system, "Segoe UI", Inter, Roboto, "Noto Sans", sans-serif'
FIGURE_STYLE = """
svg { font-size: 13px; fill: var(--muted); }
svg .axis { fill: var(--ink); }
.grid { fill: none; stroke: var(--rule); stroke-width: .7; }
.data { color: var(--dot); }
.matter, .with { color: var(--accent); }
.without { color: var(--compare); }
.guide { color: var(--muted); }
.line, .dots { fill: none; stroke: currentColor; stroke-width: 2; }
.line.without { stroke-dasharray: 7 4; }
.line.guide { stroke-width: 1.2; stroke-dasharray: 2 3; }
.line.data { stroke-width: 1.2; }
.dots { stroke-width: 6; stroke-linecap: round; }
.dots.many { stroke-width: 3; }
.dots.matter { stroke-width: 8; }
.dots.matter.many { stroke-width: 5; }
.area { fill: currentColor; }
.tag {
  fill: currentColor; stroke: var(--paper); stroke-width: 3.5; stroke-linejoin: round; paint-order: stroke;
}
"""
_RULES = """
* { box-sizing: border-box; }
body {
  max-width: 58rem; margin: 0 auto; padding: clamp(1rem, 4vw, 2.5rem) 1rem 4rem; overflow-wrap: anywhere;
  background: var(--paper); color: var(--ink); line-height: 1.55;
}
h1 { margin: .1rem 0 .2rem; font-size: clamp(1.1rem, 3.4vw, 1.6rem); line-height: 1.25; }
h2 { margin: 2.4rem 0 .6rem; padding-top: .9rem; border-top: 1px solid var(--rule); font-size: 1.2rem; }
h3 { margin: 1.4rem 0 .4rem; font-size: 1rem; }
p, li { max-width: 44rem; margin: .6rem 0; }
a { color: var(--accent); }
code, pre { font: .85rem/1.5 ui-monospace, "SF Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace; }
.eyebrow { margin: 0; color: var(--accent); font-size: .85rem; font-weight: 600; letter-spacing: .03em; }
.note, figcaption, .source { color: var(--muted); font-size: .9rem; }
.source { max-width: none; margin: 0; }
/* On a phone the picture comes straight after the verdict, so that both are on the first screen. */
.opening { display: grid; gap: .8rem 2.2rem; margin-top: 1rem; }
.verdict { padding: .7rem 1rem; border-radius: 7px; background: var(--panel); }
.verdict h2 { margin: 0; padding: 0; border: 0; font-size: clamp(1.1rem, 3vw, 1.4rem); line-height: 1.3; }
.verdict p { margin: .35rem 0 0; }
.result p:first-child { margin-top: 0; }
.opening figure { flex-direction: column-reverse; justify-content: start; max-width: 28rem; }
@media (min-width: 46rem), print {
  .opening { grid-template: auto 1fr / 1fr 1fr; margin-top: 1.6rem; }
  .opening figure { grid-area: 1 / 2 / 3; }
}
.findings, .decisions { padding: 0; list-style: none; }
.findings > li, .caution { padding: .1rem 0 .1rem .85rem; border-left: 3px solid var(--rule); }
.findings > li { margin: 1rem 0; }
.findings p { margin: .2rem 0; }
.findings > .attention, .caution { border-color: var(--compare); }
.status { color: var(--muted); font-size: .85rem; font-weight: 600; }
.attention .status, .caution b { color: var(--compare); }
.decisions { counter-reset: decision; }
.decisions > li { position: relative; margin: 1rem 0; padding-left: 2.2rem; }
.decisions > li::before {
  counter-increment: decision; content: counter(decision) "."; position: absolute; left: 0;
  color: var(--muted); font-weight: 600;
}
.decisions p { margin: .1rem 0; }
.reason { white-space: pre-line; }
/* A shadow shows at the edge while there is more to scroll to. */
.scroll {
  overflow-x: auto; overflow-wrap: normal; margin: .7rem 0;
  background: linear-gradient(var(--paper) 0 0) right / 1rem 100% no-repeat local,
    linear-gradient(to left, #8888, #0000) right / .8rem 100% no-repeat scroll;
}
table { border-collapse: collapse; font-size: .9rem; font-variant-numeric: tabular-nums; }
th, td { padding: .35rem .7rem; border-bottom: 1px solid var(--rule); text-align: right; }
tbody { vertical-align: top; }
td { white-space: nowrap; }
.pair { white-space: normal; }
thead th { border-color: var(--muted); color: var(--muted); font-weight: 600; vertical-align: bottom; }
tbody th { min-width: 5.4rem; font-weight: 500; overflow-wrap: break-word; }
tr > :first-child { padding-left: 0; text-align: left; }
tr > :last-child { padding-right: 0; }
table .words { text-align: left; white-space: normal; }
@media screen and (max-width: 30rem) {
  table { font-size: .8rem; }
  th, td { padding-inline: .25rem; }
  tbody th { min-width: 4.6rem; }
}
.figures {
  display: grid; grid-template-columns: repeat(auto-fill, minmax(min(19rem, 100%), 1fr)); gap: 1.6rem 2rem;
}
figure { display: flex; flex-direction: column; justify-content: space-between; margin: 0; }
figcaption b { display: block; color: var(--ink); }
svg { display: block; width: 100%; margin: .3rem 0; }
details { border-bottom: 1px solid var(--rule); }
details > div { padding-bottom: 1rem; }
summary { padding: .65rem 0; font-weight: 600; cursor: pointer; }
.attachment { margin: .5rem 0; padding: 0 1rem; border: 0; border-radius: 7px; background: var(--panel); }
pre { margin: 0; padding-bottom: 1rem; white-space: pre-wrap; }
@page { margin: 18mm 16mm; }
@media print {
  :root { color-scheme: light; --paper: #fff; font-size: 10pt; }
  body { max-width: none; padding: 0; }
  h2, h3, h3 + .note, summary, p:has(+ .scroll) { break-after: avoid; }
  figure, tr, li, .opening { break-inside: avoid; }
  .scroll { overflow: visible; background: none; }
  th, td { padding: .2rem .4rem; }
  table.wide { font-size: .82rem; }
  .scroll:not(:has(tr:nth-child(16))) { break-inside: avoid; }
  .scroll + .note { break-before: avoid; }
  td.words, tbody th { overflow-wrap: anywhere; }
  .verdict { border: 1px solid var(--rule); }
  .figures { grid-template-columns: 1fr 1fr; }
  details { border: 0; }
  details::details-content { content-visibility: visible; }
  summary { padding-bottom: 0; font-size: 1.1rem; list-style: none; }
  .attachment { display: none; }
}
"""
STYLE = f"{COLOURS_CSS}body {{ font-family: {FONT}; }}{FIGURE_STYLE}{_RULES}"
