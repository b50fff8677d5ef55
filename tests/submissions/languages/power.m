function [W, values] = pca_power(X, k)
C = cov(X);
W = zeros(size(C, 1), k); values = zeros(k, 1);
for j = 1:k
    v = randn(size(C, 1), 1);
    for it = 1:500
        w = C * v; w = w / norm(w);
        if norm(w - v) < 1e-12, break; end
        v = w;
    end
    values(j) = v' * C * v; W(:, j) = v;
    C = C - values(j) * (v * v');
end
