function [W, T] = pca(X, k)
[V, ~] = eigs(cov(X), k);
W = V;
T = X * W;
end
