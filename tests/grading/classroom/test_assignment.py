import re

import pytest

from refpca import InputError
from refpca.grading.classroom.assignment import rules_from
from tests.support import ROOT


def rules(tmp_path, text):
    (tmp_path / "a.toml").write_text(text, encoding="utf-8")
    return rules_from(tmp_path / "a.toml")


def test_every_line_of_the_template_is_valid_once_uncommented(tmp_path):
    template = (ROOT / "refpca/grading/classroom/templates/assignment.toml").read_text()
    (tmp_path / "measurements.csv").write_text("a,b,c,kind\n1,2,3,x\n4,6,5,y\n9,7,8,x\n0,3,1,y\n")
    full = rules(tmp_path, re.sub(r"(?m)^# (?=\w+ = |\[)", "", template))
    assert full.banned == ("np.linalg.svd", "sklearn")
    assert full.reading.outputs["components"] == "W"
    assert "covariance" in full.required
    assert full.own_cases[0].X.shape == (4, 3)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("poinst = 10", "no key poinst; did you mean points"),
        ("[limits]\nsecnds = 1", "no key limits.secnds; did you mean limits.seconds"),
        ("[limits]\nseed = 1", "did you mean seed"),
        ("banned = []", "did you mean policy.banned"),
        ("[polcy]", "did you mean policy"),
        ("[[data]]\npth = 'a'", "did you mean data.path"),
        ("[weights]\ncomponets = 1", "did you mean 'components'"),
        ("[policy]\nallowed = ['unsortd']", "did you mean 'unsorted'"),
        ("points = -1", "points: Input should be greater than 0"),
        ("points = '10'", "points: Input should be a valid number"),
        ("[reading]\ncall = 'pca(X'", "is not Python"),
        ("[reading]\noutputs = {scores = 'T'}", "needs reading.call"),
        ("[reading]\ncall = 'return pca(X)'", "is not Python"),
        ("[reading]\ncall = 'f(X)'\noutputs = {scores = 'T = 1'}", "is not a Python expression"),
        pytest.param(f"[reading]\ncall = '{'-' * 9000}1'", "is not Python", id="deep"),
        pytest.param(f"seed = {'9' * 5000}", "not valid TOML", id="long"),
        pytest.param(f"[[data]]\nk = 0x{'f' * 5000}", "64 bits", id="long-hex"),
        pytest.param("a" + ".a" * 20000 + " = 1", "line 1 has more than", id="dotted"),
        pytest.param("#\n" * 40000, "larger than 64 kB", id="large"),
        pytest.param("[[data]]\npath = 'a'\n" * 51, "at most 50", id="many-data-sets"),
        pytest.param("".join(f"k{i} = 1\n" for i in range(99)), "and 79 more$", id="many-keys"),
        ("points = 1e308", "points: Input should be less than"),
        ("[weights]\ncomponents = 1e308", "components: Input should be less than"),
        ("[[data]]\npath = 'gone.csv'", "gone.csv: No such file"),
        ('[[data]]\npath = "a\\u0000.csv"', "data.path: .*NUL"),
        ('[[data]]\npath = "a.toml"\nencoding = "\\u0000"', "data.encoding: .*NUL"),
        ("format = 2", "format 2"),
        ("title = PCA", "not valid TOML.*line 1"),
    ],
)
def test_a_bad_key_names_itself(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        rules(tmp_path, text)


def test_a_data_set_takes_the_choices_of_the_table_reader(tmp_path):
    text = "année;a;b;c\n2001;1,5;2;3\n2002;;6;5\n2004;9;7;8\n2007;0;3;1\n"
    (tmp_path / "m.csv").write_text(text, encoding="cp1252")
    keys = "[[data]]\npath = 'm.csv'\nencoding = 'cp1252'\ncolumns = ['a', 4]\n"
    with pytest.raises(InputError, match=r"line 3, a: the value is missing.*key under \[\[data"):
        rules(tmp_path, keys)
    (case,) = rules(tmp_path, keys + "drop_incomplete = true").own_cases
    assert case.X.tolist() == [[1.5, 3], [9, 8], [0, 1]]
    assert "Used 3 rows and 2 columns of m.csv: a, c." in case.reason


def test_a_ban_on_something_that_does_not_exist_names_the_nearest(tmp_path):
    (tmp_path / "a.toml").write_text('[policy]\nbanned = ["np.linalg.egih", "torch.anything"]')
    with pytest.raises(InputError, match=r"no numpy\.linalg\.egih; did you mean 'eigh'\?$"):
        rules_from(tmp_path / "a.toml")
