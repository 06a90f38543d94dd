"""Which rows matter to a least-squares fit, alone and together."""
