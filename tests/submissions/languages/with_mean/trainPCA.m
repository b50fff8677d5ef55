function [W, mu] = trainPCA(X, k)
mu = mean(X, 1);
[~, ~, V] = svd(X - mu, 'econ');
W = V(:, 1:k);
