function [W, T] = reduce(X, k)
[coeff, score] = pca(X);
W = coeff(:, 1:k);
T = score(:, 1:k);
end
