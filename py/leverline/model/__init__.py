"""Formula to design matrix to least squares."""
