function [signals, PC, V] = pca_columns(data)
% data - MxN matrix (M dimensions, N trials)
[M, N] = size(data);
data = data - repmat(mean(data, 2), 1, N);
[PC, V] = eig(data * data' / (N - 1));
V = diag(V);
[~, order] = sort(-1 * V);
V = V(order); PC = PC(:, order);
signals = PC' * data;
