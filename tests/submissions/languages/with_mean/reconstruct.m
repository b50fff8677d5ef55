function R = reconstruct(Z, W, mu)
R = Z * W' + repmat(mu, size(Z, 1), 1);
