import numpy as np

import leverline as ll

rng = np.random.default_rng(0)
x = np.linspace(0, 10, 60)
y = 2 * x + 5 + rng.normal(0, 1.5, 60)


def report(name, x, y):
    fit = ll.fit("y ~ x", {"x": x, "y": y})
    intercept, slope = fit.coefficients.values()
    print(f"{name:7} slope {slope:.3f}, intercept {intercept:.3f}")


report("clean", x, y)
report("middle", np.append(x, 5), np.append(y, 60))
report("edge", np.append(x, 10), np.append(y, 65))
