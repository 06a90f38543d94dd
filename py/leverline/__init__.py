"""Find the rows that control a regression, and decide what to do about them."""

from leverline.errors import LeverlineError

__all__ = ["LeverlineError"]
__version__ = "0.1.0"
