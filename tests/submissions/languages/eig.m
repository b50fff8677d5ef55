function [W, T, lambda] = mypca(X, k)
  %{
  A block comment, with an end in it.
  %}
  [n, d] = size(X);
  Xc = X - repmat(mean(X), n, 1);
  [V, D] = eig(Xc' * Xc / ...
               (n - 1));
  [lambda, idx] = sort(diag(D), 'descend');
  W = V(:, idx(1:k));
  T = Xc * W;
  figure; hold on
  imshow(reshape(W(:, 1), 32, 32)); title('it''s a face');
end
