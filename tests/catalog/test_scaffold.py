import openpyxl
import pytest

import procure

PURPOSE = {"measures": "Sums.", "not_measured": ["the rest"]}
CLEAN = "Question,Answer,Category\nWhat is 1+1?,2,easy\nCafé: 2+2?,4,hard\n"


def tasks_from(tmp_path, content, name="tasks.csv", **options):
    if content is not None:
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    procure.init_suite(tmp_path / "ours", tasks=tmp_path / name, **PURPOSE, **options)
    procure.lock_suite(tmp_path / "ours")
    return procure.load_suite(tmp_path / "ours")


def test_the_example_scaffold_locks_as_it_is_and_is_never_overwritten(tmp_path):
    procure.init_suite(tmp_path / "new")
    assert procure.lock_suite(tmp_path / "new").tasks == 2
    with pytest.raises(procure.InputError, match="already exists"):
        procure.init_suite(tmp_path / "new")


def test_a_buyers_suite_cannot_be_locked_until_its_purpose_is_stated(tmp_path):
    (tmp_path / "t.csv").write_text(CLEAN, encoding="utf-8")
    assert procure.init_suite(tmp_path / "s", tasks=tmp_path / "t.csv").to_do == (
        "purpose.measures",
        "purpose.not_measured",
    )
    with pytest.raises(procure.InputError, match=r"purpose\.measures"):
        procure.lock_suite(tmp_path / "s")


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("cp1252"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        "sep=;\r\n" + CLEAN.replace(",", ";").replace("\n", "\r\n"),
        "Our tasks, March,\n\n" + CLEAN.replace("Question", " QUESTION ").replace("easy\n", "easy\n,,\n"),
        '{"question": "What is 1+1?", "answer": 2, "category": "easy"}\n'
        '{"question": "Café: 2+2?", "answer": "4", "category": "hard"}',
    ],
)
def test_files_as_people_save_them_give_the_same_tasks(tmp_path, content):
    suite = tasks_from(tmp_path, content)
    assert [(t.id, t.input, t.target, t.slice) for t in suite.tasks] == [
        ("task-0001", "What is 1+1?", "2", "easy"),
        ("task-0002", "Café: 2+2?", "4", "hard"),
    ]
    assert suite.scorer.name == "numeric"


def test_context_and_option_columns_reach_the_model(tmp_path):
    suite = tasks_from(
        tmp_path, "question,context,A,B,answer,holdout\nWhere?,In France.,Rome,Paris,B,\nWho?,,x,y,A,yes\n"
    )
    assert [(t.input, t.choices, t.hidden) for t in suite.tasks] == [
        ("In France.\n\nWhere?", ("Rome", "Paris"), False),
        ("Who?", ("x", "y"), True),
    ]


def test_decimal_commas_are_read_as_such(tmp_path):
    suite = tasks_from(tmp_path, "question;answer\na;1,250\nb;1.030\nc;0,125\n")
    assert ([task.target for task in suite.tasks], suite.scorer.name) == (["1.250", "1030", "0.125"], "numeric")


def test_a_workbook_with_a_notes_sheet_and_its_own_headings(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("Tasks")
    for row in (
        ["Tender 7"],
        ["No", "Frage", "Soll", "Owner"],
        [1, "A tenth?", 0.1, "legal"],
        [2, "Sum?", 0.1 + 0.2, None],
    ):
        sheet.append(row)
    sheet["C3"].number_format = "0%"
    book.save(tmp_path / "t.xlsx")
    suite = tasks_from(tmp_path, None, "t.xlsx", columns={"input": "frage", "target": "Soll"})
    assert [(t.id, t.target, t.metadata) for t in suite.tasks] == [("1", "10%", {"Owner": "legal"}), ("2", "0.3", None)]


@pytest.mark.parametrize(
    ("targets", "scorer"),
    [
        (["yes", "no"] * 5, "multiple_choice"),
        (["INV1", "INV2"], "exact"),
        (["007", "8"], "exact"),
        (["5 days", "3 years"], "exact"),
        (['"{""a"": 1}"'], "json_fields"),
    ],
)
def test_the_scorer_is_chosen_from_the_targets(tmp_path, targets, scorer):
    rows = "".join(f"Q{n},{target}\n" for n, target in enumerate(targets))
    assert tasks_from(tmp_path, f"input,target\n{rows}").scorer.name == scorer


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Frage,Soll\na,b\n", r"no input column among Frage and Soll. Name it: --column input="),
        ("question,answer,label\na,b,c\n", r"could hold the target in answer and label"),
        ("question,notes\na,b\n", r"has no target column"),
        ("question,answer\na,b\nc,d,e\n", r"row 3: has more cells"),
        ('question,answer\n"a,b\nc,d\n', r"row 2: a quoted cell is broken"),
        ("question,answer\na,#REF!\n", r"row 2: the target is the formula error"),
        ("question,answer,hiden\na,b,yes\n", r'looks like "hidden"'),
        ("question,answer\n,b\n", r"row 2, input: is missing"),
        ("question,answer\n", r"holds no tasks"),
        ("question,answer\nПривет,да\n".encode("cp1251"), r"Save it as UTF-8"),
    ],
)
def test_an_unclear_file_is_refused_with_the_cause(tmp_path, content, message):
    with pytest.raises(procure.InputError, match=message):
        tasks_from(tmp_path, content)
    assert not (tmp_path / "ours").exists()


def test_a_blank_option_does_not_move_the_others_to_new_letters(tmp_path):
    with pytest.raises(procure.InputError, match="one of the choices is blank"):
        tasks_from(tmp_path, "question,A,B,C,D,answer\n1+1?,1,,2,3,C\n")


def test_labels_that_yaml_cannot_hold_as_they_are(tmp_path):
    rows = "".join(f"Ticket {n},{label}\n" for n, label in enumerate(["a\x7fb", "c\x85d"] * 3))
    assert "a\x7fb, c\x85d" in tasks_from(tmp_path, f"question,answer\n{rows}").spec.prompt.system


def test_a_name_cannot_hold_nul(tmp_path):
    with pytest.raises(procure.InputError, match="slice: holds a NUL"):
        tasks_from(tmp_path, '{"input": "1+1?", "target": 2, "slice": "a\\u0000"}', "tasks.jsonl")


def test_tasks_have_a_limit(tmp_path, monkeypatch):
    monkeypatch.setattr("procure.catalog.task_files.MOST_TASKS", 1)
    with pytest.raises(procure.InputError, match="limit of 1 tasks"):
        tasks_from(tmp_path, CLEAN)


def test_decimal_commas_with_spaces_between_thousands(tmp_path):
    suite = tasks_from(tmp_path, "question;answer\nFee?;1\u00a0234,5\nTax?;30\n")
    assert (suite.scorer.name, [task.target for task in suite.tasks]) == ("numeric", ["1234.5", "30"])


def test_an_accountant_s_negative_does_not_make_numbers_into_text(tmp_path):
    with pytest.raises(procure.InputError, match=r"cannot read the target \"\(12.25\)"):
        tasks_from(tmp_path, "question,answer\nFee?,12\nTax?,30\nRefund?,(12.25)\n")


@pytest.mark.parametrize(
    ("last_row", "message"),
    [
        ("Total,3,", "row 5: the last row looks like a total"),
        ("What else?,,a", 'the first with the input "What else?"'),
    ],
)
def test_a_footer_or_a_blank_answer_is_named_before_anything_is_written(tmp_path, last_row, message):
    (tmp_path / "t.csv").write_text(
        f"question,answer,topic\n1+1?,2,a\n1+2?,3,a\n1+3?,4,a\n{last_row}\n", encoding="utf-8"
    )
    with pytest.raises(procure.InputError) as caught:
        procure.init_suite(tmp_path / "suite", tasks=tmp_path / "t.csv")
    assert (message in str(caught.value), (tmp_path / "suite").exists()) == (True, False)


def test_a_slice_in_another_letter_case_is_the_same_slice(tmp_path):
    (tmp_path / "t.csv").write_text(
        "question,answer,topic\n1+1?,2,email\n1+2?,3,Email\n1+3?,4,Email\n", encoding="utf-8"
    )
    procure.init_suite(tmp_path / "suite", tasks=tmp_path / "t.csv", measures="Sums.", not_measured=["the rest"])
    procure.lock_suite(tmp_path / "suite")
    assert {task.slice for task in procure.load_suite(tmp_path / "suite").tasks} == {"Email"}
