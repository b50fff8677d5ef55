function [W, T] = pca(X, k)
Xc = X - mean(X);
[V, D] = eig(cov(X));
both = sortrows([diag(D) V'], 'descend');
W = both(1:k, 2:end)';
T = Xc * W;
end
