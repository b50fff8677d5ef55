function X_rec = recoverRows(Z, U, K)
X_rec = Z * U(:, 1:K)';
end
