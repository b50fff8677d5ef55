X = load('a.txt');
[V, D] = eig(cov(X));
