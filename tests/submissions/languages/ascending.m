function [W, T] = pca(X, k)
X = X - mean(X);
[V, D] = eig(cov(X));
W = V(:, 1:k);
T = X * W;
