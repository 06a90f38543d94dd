"""Fits, decisions, findings and figure data: what the library, command and page all show."""
