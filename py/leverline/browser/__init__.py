"""Entry points of the browser worker."""
