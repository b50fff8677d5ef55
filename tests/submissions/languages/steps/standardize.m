function [Z, mu, sigma] = standardize(X)
mu = mean(X);
Z = bsxfun(@minus, X, mu);
sigma = std(Z);
Z = bsxfun(@rdivide, Z, sigma);
end
