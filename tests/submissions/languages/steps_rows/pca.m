function [U, S] = pca(X)
%PCA Eigenvectors U and eigenvalues S of the covariance matrix
[m, n] = size(X);
[U, S, V] = svd((1 / m) * (X' * X));
end
