function [W, T, notes] = pca(X, k)
X = X - mean(X);
[~, ~, V] = svd(X, 0);
W = V(:, 1:k);
T = X * W;
end
