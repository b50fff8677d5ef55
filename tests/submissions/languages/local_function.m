data = csvread('wine.csv');
[scores, axes] = reduce(data, 2);
scatter(scores(:, 1), scores(:, 2));

function [scores, axes] = reduce(data, k)
    centered = subtract_mean(data);
    [~, ~, V] = svd(centered, 0);
    axes = V(:, 1:k);
    scores = centered * axes;
end

function B = subtract_mean(A)
    B = A - ones(size(A, 1), 1) * mean(A);
end
