function [W, T] = pca(X, k)
Xc = X - mean(X);
[~, ~, V] = svd(xc);
W = V(:, 1:k);
T = Xc * W;
end
