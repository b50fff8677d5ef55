function Z = projectRows(X, U, K)
Z = zeros(size(X, 1), K);
for i = 1:size(X, 1)
    for j = 1:K, Z(i, j) = X(i, :) * U(:, j); end
end
end
