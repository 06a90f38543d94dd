import numpy as np

import leverline as ll

rng = np.random.default_rng(0)
x = np.append(np.linspace(0, 10, 60), 10)
y = np.append(2 * x[:60] + 5 + rng.normal(0, 1.5, 60), 65)

X = np.column_stack([np.ones(len(x)), x])
n, p = X.shape
hat = X @ np.linalg.inv(X.T @ X) @ X.T
h = np.diag(hat)
e = y - hat @ y
r = e / np.sqrt(e @ e / (n - p) * (1 - h))
cook = r**2 / p * h / (1 - h)
print(f"by hand  h {h[-1]:.6f}, Cook {cook[-1]:.5f}")

rows = ll.fit("y ~ x", {"x": x, "y": y}).influence()
h, cook = rows.leverage, rows.cooks_distance
print(f"library  h {h[-1]:.6f}, Cook {cook[-1]:.5f}")
