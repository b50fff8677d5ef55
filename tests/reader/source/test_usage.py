import pytest

from refpca.reader.entries import Source
from refpca.reader.source.program import Program


def parameter_of(source):
    return Source(Program({"work.py": source.encode()})).functions[-1].parameters[0]


@pytest.mark.parametrize(
    ("name", "body", "meaning"),
    [
        ("scatter", "return {0} - {0}.mean(axis=0)", "data"),
        ("scale", "return 1 if {0} else 2", "flag"),
        ("table", "return np.loadtxt({0})", "file"),
        ("work", "return np.trace({0})", "covariance"),
        ("target", "return V[:, :{0}]", None),
        ("rank", "return {0}.T", None),
        ("weights", "return X @ {0}", "components"),
    ],
)
def test_use_overrules_a_parameters_name(name, body, meaning):
    body = body.format(name)
    assert parameter_of(f"def f({name}): {body}").meaning == meaning


def test_a_use_is_followed_into_the_submissions_own_functions():
    parameter = parameter_of("def g(V, j): return V[:, :j]\ndef f(thing): return g(V, thing)")
    assert "slice" in parameter.uses
    assert parameter.may_count
