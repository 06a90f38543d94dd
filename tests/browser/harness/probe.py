"""An entry point that exists only in the tests' build."""


def run(code, **names):
    """The value that `code` leaves in `result`."""
    exec(code, names)
    return names.get("result")
