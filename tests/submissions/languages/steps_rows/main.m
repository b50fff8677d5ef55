clear; close all; clc
load('points.mat');
[Xn, mu, sigma] = standardize(X);
[U, S] = pca(Xn);
hold on
fprintf('Top: %f\n', U(1, 1));
Z = projectRows(Xn, U, 1);
R = recoverRows(Z, U, 1);
pause;
