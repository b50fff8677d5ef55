function model = fit_pca(X, k, verbose)
  if nargin < 2, k = columns(X); endif
  if nargin < 3
    verbose = false;
  endif
  model.mu = mean(X, 1);
  X -= model.mu;
  [~, s, V] = svd(X, "econ");
  model.components = V(:, 1:k);
  model.variances = diag(s)(1:k) .^ 2 / (rows(X) - 1);
  if (verbose) disp(model); end
endfunction
