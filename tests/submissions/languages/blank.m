function [U, S] = pca(X)
% Your code here.
end
