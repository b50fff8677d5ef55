from refpca.engine.records import Place, Problem
from refpca.grading.feedback.pages import student_page
from refpca.grading.feedback.wording import distinct_problems
from refpca.grading.result import PartScore, Picture, Result, Student
from refpca.grading.rules import Rules


def test_a_function_that_lost_points_has_a_reason_even_if_it_shares_its_line():
    place = Place("pca.py", None, 3, "return T @ W")
    problems = [Problem("It is wrong.", where, place) for where in ("rebuild", "error", "plot")]
    parts = [PartScore("rebuild", 0, 5), PartScore("error", 0, 5)]
    result = Result("a", "wrong", 0, 10, problems=problems, parts=parts)
    assert distinct_problems(result) == problems[:2]


def test_components_are_pictured_only_where_they_differ_from_the_true_ones():
    def is_pictured(got):
        result = Result("a", "wrong", 0, 10, picture=Picture("random", got, [[0.6, 0.8]]))
        return "beside the true ones" in student_page(result, Rules())

    assert (is_pictured([[0.6, 0.8]]), is_pictured([[0.8, 0.6]])) == (False, True)


def test_a_student_on_a_platform_is_not_told_to_try_an_option_for_single_folders():
    def page(student):
        doubt = {"reason": "It needs a package.", "setting": "--single"}
        return student_page(Result("a", "review", None, 10, student, **doubt), Rules())

    assert "--single" in page(None)
    assert "--single" not in page(Student("Ann", "1", "canvas"))
