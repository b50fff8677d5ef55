from refpca.engine.reading import renamed


def test_only_variables_are_renamed():
    source = "é = f(X, X=X.X, name='X')  # X\nT = g(Y[0], XY)"
    assert renamed(source, X="Xc", Y="Y.T") == "é = f(Xc, X=Xc.X, name='X')  # X\nT = g(Y.T[0], XY)"
