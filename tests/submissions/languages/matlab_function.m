function [W, T] = pca(X, k)
Xc = X - mean(X);
[V, D] = eig(cov(X));
[~, top] = maxk(diag(D), k);
W = V(:, top);
T = Xc * W;
end
