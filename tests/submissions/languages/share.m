function [Y, k] = pca_share(X, threshold, method)
X = X - mean(X);
switch method
    case 'eig'
        [V, D] = eig(cov(X)); V = fliplr(V); d = flipud(diag(D));
    case {'svd'}
        [V, D] = svd(cov(X)); d = diag(D);
    otherwise
        error('unknown method');
end
k = find(cumsum(d) / sum(d) >= threshold, 1);
Y = X * V(:, 1:k);
end
