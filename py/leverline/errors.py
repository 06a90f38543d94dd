"""Errors that a user can cause. Each message gives the place, the value and the remedy."""


class LeverlineError(Exception):
    """Base of every error that a user can cause."""


class DataError(LeverlineError):
    """A file or column cannot be read or used."""


class LimitError(LeverlineError):
    """An input is past a documented limit."""


class ModelError(LeverlineError):
    """A model cannot be fitted, or cannot answer what was asked of it."""
