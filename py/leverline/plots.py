"""Draw figure data with Matplotlib, which comes with the extra `leverline[plot]`."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from leverline.errors import LeverlineError
from leverline.figures.colours import LIGHT
from leverline.figures.labels import place_labels
from leverline.figures.marks import Axis, Figure, Line, Rectangles
from leverline.figures.ticks import tick_text, ticks

_INK, _MUTED, _RULE = LIGHT["ink"], LIGHT["muted"], LIGHT["rule"]
_TONES = {"data": "dot", "matter": "accent", "with": "accent", "without": "compare", "guide": "muted"}
_STROKES = {
    "data": (1.4, "solid"),
    "matter": (1.4, "solid"),
    "with": (2.0, "solid"),
    "without": (2.0, (0, (4, 2.5))),
    "guide": (0.9, (0, (1.5, 2.5))),
}
_LABEL_POINTS = 9.5
_LETTERS_ACROSS = 60
_PANEL_INCHES = (5.6, 3.9)


def plot(figures: Sequence[Figure], *, ax: Any = None, managed: bool = True) -> Any:
    """A Matplotlib figure with one panel for each. Only a `managed` one is known to pyplot."""
    try:
        import matplotlib.figure
    except ImportError:
        raise LeverlineError("Figures need Matplotlib. Install it: pip install matplotlib") from None
    if ax is not None:
        if len(figures) != 1:
            raise LeverlineError('One set of axes holds one figure. Name its kind, such as "leverage".')
        canvas, panels = ax.figure, [ax]
    else:
        create: Any = matplotlib.figure.Figure
        if managed:
            from matplotlib.pyplot import figure as create
        across = min(len(figures), 2)
        down = -(-len(figures) // across)
        canvas = create(figsize=(_PANEL_INCHES[0] * across, _PANEL_INCHES[1] * down), layout="constrained")
        canvas.get_layout_engine().set(w_pad=0.14, h_pad=0.14)
        panels = [canvas.add_subplot(down, across, place + 1) for place in range(len(figures))]
    for figure, panel in zip(figures, panels, strict=True):
        _draw(figure, panel)
    # Labels can only avoid each other once the layout has settled.
    canvas.draw_without_rendering()
    for figure, panel in zip(figures, panels, strict=True):
        _label(figure, panel)
    return canvas


def _draw(figure: Figure, panel: Any) -> None:
    panel.set(xlim=(figure.x.low, figure.x.high), ylim=(figure.y.low, figure.y.high))
    # Without parse_math=False, a column named "$ per $" would be typeset as mathematics.
    panel.set_title(figure.title, loc="left", size=12, weight="bold", color=_INK, pad=10, parse_math=False)
    panel.spines[["top", "right"]].set_visible(False)
    _style_axis(figure.x, panel.xaxis, panel.spines["bottom"])
    _style_axis(figure.y, panel.yaxis, panel.spines["left"])
    for depth, mark in enumerate(figure.marks, start=1):
        colour = LIGHT[_TONES[mark.role]]
        if isinstance(mark, Line):
            width, dashes = _STROKES[mark.role]
            panel.plot(mark.x, mark.y, color=colour, linewidth=width, linestyle=dashes, zorder=depth)
        elif isinstance(mark, Rectangles):
            panel.add_collection(_rectangles(mark, colour, depth))
        elif mark.role == "data":
            size, opacity = (22, 0.85) if len(mark.row) <= 200 else (9, 0.55)
            panel.scatter(mark.x, mark.y, size, colour, alpha=opacity, linewidths=0, zorder=depth)
        else:
            panel.scatter(mark.x, mark.y, 46, colour, edgecolors="white", linewidths=0.9, zorder=depth)


def _style_axis(axis: Axis, mpl_axis: Any, spine: Any) -> None:
    from matplotlib.ticker import MaxNLocator

    mpl_axis.set_label_text(axis.label, size=10.5, color=_INK, parse_math=False)
    mpl_axis.set_tick_params(color=_RULE, labelcolor=_MUTED, labelsize=9.5)
    spine.set(color=_RULE, visible=bool(axis.label))
    if not axis.label:
        mpl_axis.set_ticks([])
        return

    def text(value: float, _: int) -> str:
        values = mpl_axis.get_majorticklocs()
        return tick_text(value, np.diff(values).min(), values) if len(values) > 1 else f"{value:g}"

    # Matplotlib chooses the places, so that they follow a zoom.
    mpl_axis.set_major_locator(MaxNLocator(len(ticks(axis, 6, _LETTERS_ACROSS)) + 1, steps=[1, 2, 5, 10]))
    mpl_axis.set_major_formatter(text)


def _rectangles(mark: Rectangles, colour: str, depth: int) -> Any:
    from matplotlib.collections import PolyCollection
    from matplotlib.colors import to_rgba_array

    corners = np.array([[mark.x0, mark.y0], [mark.x1, mark.y0], [mark.x1, mark.y1], [mark.x0, mark.y1]])
    fills = np.repeat(to_rgba_array(colour), len(mark.shade), axis=0)
    fills[:, 3] = mark.shade
    outlines = list(corners.transpose(2, 0, 1))
    return PolyCollection(outlines, facecolors=fills, linewidths=0, antialiaseds=False, zorder=depth)


def _label(figure: Figure, panel: Any) -> None:
    from matplotlib.patheffects import withStroke

    width, height = panel.get_window_extent().size * 72 / panel.figure.dpi / _LABEL_POINTS
    for label in place_labels(figure, width, height):
        offset = np.multiply(label.offset, _LABEL_POINTS)
        text = panel.annotate(label.text, (label.x, label.y), offset, textcoords="offset points")
        text.set(ha="left" if offset[0] > 0 else "right", va="center", annotation_clip=False, in_layout=False)
        text.set(size=_LABEL_POINTS, color=LIGHT[_TONES[label.role]], parse_math=False, zorder=100)
        text.set_path_effects([withStroke(linewidth=3, foreground="white")])
