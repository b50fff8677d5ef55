function [W, T] = pca(X, k)
Xc = X - mean(X);
[~, ~, V] = svd(Xc;
W = V(:, 1:k);
T = Xc * W;
end
