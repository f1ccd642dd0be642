"""A vendor's own table, with a row for each answer."""

import pytest

import procure
from tests.support.builders import AS_OF

HEADINGS = "Task ID,Model,Response,Prompt tokens,Completion tokens,Correct,Temperature"
DECLARED = {"fields": {"generation.max_tokens": 400}}


def rows(suite, model="model-a", right=30):
    return [
        f'{task.id},{model},"Adding up,\nAnswer: {task.target if n < right else 0}",20,9,TRUE,0'
        for n, task in enumerate(suite.tasks)
    ]


def check(tmp_path, suite, *lines, **options):
    (tmp_path / "answers.csv").write_text("\n".join(lines), encoding="utf-8")
    return procure.check(tmp_path / "answers.csv", suite=suite, policy="minimal", as_of=AS_OF, **options)


def test_the_buyer_scores_the_outputs_and_the_vendor_s_marks_are_not_read(tmp_path, suite):
    report = check(tmp_path, suite, "Our results", "", HEADINGS, *rows(suite), declare=DECLARED)
    (checked,) = report.claims
    assert (checked.verdict, checked.evidence, checked.marks.successes) == ("comparable", "rescored", 30)
    assert (checked.claim.model.name, checked.claim.samples[0].usage.output_tokens) == ("model-a", 9)
    assert '"Correct"' in report.notes[0]


def test_what_the_table_does_not_state_is_still_owed(tmp_path, suite):
    assert check(tmp_path, suite, HEADINGS, *rows(suite)).missing_fields() == {"generation.max_tokens": 1}


def test_each_model_is_a_claim(tmp_path, suite):
    report = check(tmp_path, suite, HEADINGS, *rows(suite), *rows(suite, "model-b", 11))
    assert [(c.claim.model.name, c.marks.successes) for c in report.claims] == [("model-a", 30), ("model-b", 11)]


def test_a_column_of_answers_is_an_output_only_if_named_so(tmp_path, suite):
    lines = HEADINGS.replace("Response", "Answer").replace("Task ID", "Ref"), *rows(suite)
    assert "--column output=HEADING" in str(check(tmp_path, suite, *lines).errors[0])
    assert (
        check(tmp_path, suite, *lines, columns={"output": "answer", "task_id": "Ref"}).claims[0].marks.successes == 30
    )


@pytest.mark.parametrize(
    ("headings", "last_row", "message"),
    [
        (HEADINGS, "t001,model-a,x,20,9,TRUE,0.7", 'row 42: Temperature is "0.7" here, and "0" above'),
        (HEADINGS, ",model-a,Total,800,360,,", "row 42: names no task"),
        (HEADINGS, "t001,model-a,x,many,9,TRUE,0", "row 42"),
        (HEADINGS.replace("Correct", "Prediction"), "", '"Response" and "Prediction" could each be the output'),
    ],
)
def test_what_is_unclear_is_refused_with_its_place(tmp_path, suite, headings, last_row, message):
    report = check(tmp_path, suite, headings, *rows(suite), last_row)
    assert (report.claims, message in str(report.errors[0])) == ((), True), report.errors
