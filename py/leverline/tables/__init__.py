"""Bytes to typed columns, with an account of every guess and dropped row."""
