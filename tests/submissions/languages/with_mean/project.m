function Z = project(X, W, mu)
Z = (X - mu) * W;
