import numpy as np

import leverline as ll

wild_x, wild_y = 10, 65

rng = np.random.default_rng(0)
x = np.append(np.linspace(0, 10, 60), wild_x)
y = np.append(2 * x[:60] + 5 + rng.normal(0, 1.5, 60), wild_y)

methods = ["ols", "huber", "quantile", "ransac", "theil_sen", "mm"]
for method in methods:
    fit = ll.fit("y ~ x", {"x": x, "y": y}, method=method)
    print(f"{method:10} slope {fit.coefficients['x']:.4f}")
