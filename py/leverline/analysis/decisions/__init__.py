"""A saved analysis: its decisions on rows, and what they do to the model."""
