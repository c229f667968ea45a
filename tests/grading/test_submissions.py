import io
import stat
import sys
import unicodedata
import zipfile

import pytest

from visualizer.course.exercises import exercise_folder, read_exercise
from visualizer.errors import InputError
from visualizer.grading.submissions.choice import choose_file
from visualizer.grading.submissions.files import (
    MAX_ZIP_BYTES,
    BadSubmission,
    folder_items,
    zip_items,
)
from visualizer.grading.submissions.folders import ClassFolders
from visualizer.grading.submissions.students import submissions_of

EXERCISE = read_exercise(exercise_folder("refactor"))
A, B = b"class Controller: a", b"class Controller: b"
STARTER = EXERCISE.starter.replace(b"\n", b"\r\n")
UUID = "3f2b8c1e-9d4a-4e6f-8a1b-0c2d3e4f5a6b"


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def listed(data, encoding=None, limit=MAX_ZIP_BYTES):
    return zip_items(zipfile.ZipFile(io.BytesIO(data)), "class.zip", encoding, limit)


def sorted_out(items):
    return submissions_of(items, ClassFolders(EXERCISE, lessons=["dash"]), "class")


def answer_of(submission):
    """The content of the file to mark, or why there is none."""
    try:
        choice = submission.doubt or choose_file(submission.items, EXERCISE, None)
    except BadSubmission as error:
        return str(error)
    return submission.doubt or choice.files[choice.main]


def chosen(items):
    submissions = sorted_out(items)
    found = {submission.student: answer_of(submission) for submission in submissions}
    assert len(found) == len(submissions)
    return found


def moodle(*numbers):
    return {f"s{n}_{n}_assignsubmission_file/pattern.py": A for n in numbers}


EXPORTS = {
    "folders": ({"s1/pattern.py": A, "s2/a/b/Pattern (1).py": B}, {"s1": A, "s2": B}),
    "a wrapper": ({"hw/all/s1/pattern.py": A, "hw/all/s2.py": B}, {"s1": A, "s2": B}),
    "a class of one": ({"s1/src/pattern.py": A}, {"s1": A}),
    "a wrapped class of one": ({"hw/s1/pattern.py": A}, {"s1": A}),
    "one student's folder": ({"pattern.py": A, "switch.py": B, "lesson.toml": B}, {"class": A}),
    "Moodle": (
        {
            "s 1_101_assignsubmission_file_/work.zip": zipped({"mine/pattern.py": A}),
            "s 1_101_assignsubmission_onlinetext_/onlinetext.html": b"",
            "s 1_102_assignsubmission_file/pattern.py": B,
            "s_3_103_assignsubmission_file_pattern.py": A,
        },
        {"s 1 (101)": A, "s 1 (102)": B, "s_3": A},
    ),
    "Canvas": (
        {
            "s1_11_901_pattern-1.py": A,
            "s1_11_902_switch.py": B,
            "s2_LATE_12_903_work.zip": zipped({"pattern.py": B}),
        },
        {"s1": A, "s2": B},
    ),
    "Google Classroom": (
        {
            "s 1 - pattern.py": A,
            "s 1 - states.py": b"",
            "pattern - s2.py": B,
            "pattern.py": A,
            "pattern(1).py": B,
        },
        {"s 1": A, "s2": B, "pattern": A, "pattern(1)": B},
    ),
    "GitHub Classroom": (
        {
            "hw-s1/refactor/pattern.py": A,
            "hw-s1/dash/pattern.py": B,
            "hw-s1/.venv/pattern.py": B,
            "hw-s2/pattern.py": B,
            "classroom_roster.csv": b"",
        },
        {"hw-s1": A, "hw-s2": B},
    ),
    "macOS": (
        {
            unicodedata.normalize("NFD", "é한/pattern.py"): A,
            "s2/._pattern.py": A,
            "s2/pattern.py": B,
            "__MACOSX/s2/._pattern.py": A,
            ".DS_Store": b"",
        },
        {"é한": A, "s2": B},
    ),
    "other names": (
        {"s1/mine.py": A, "s1/switch.py": B, "s1/util.py": b"", "s2.py": B, "s2.docx": b""},
        {"s1": A, "s2": B},
    ),
    "flat, with a stray starter": (
        {"hw/pattern.py": A, "hw/a_pattern.py": A, "hw/a_states.py": b"", "hw/a_b.py": B},
        {"pattern": A, "a": A, "a_b": B, "a_states": "There is no pattern.py"},
    ),
    "Blackboard": (
        {
            "HW_1_a_x_attempt_2026-10-01-12-00-00.txt": b"",
            "HW_1_a_x_attempt_2026-10-01-12-00-00_pattern.py": A,
            "HW_1_b_x_attempt_2026-10-01-12-00-00_pattern.py": A,
            "HW_1_s3_attempt_2026-10-01-12-00-00_pattern.py": B,
        },
        {"a_x": A, "b_x": A, "s3": B},
    ),
    "Brightspace": (
        {
            "11-456 - s 1 - Oct 1, 2026 1200 PM/pattern.py": A,
            "11-456 - s 1 - Oct 2, 2026 100 PM/pattern.py": B,
            "12-456 - s-2 - Oct 1, 2026 1200 PM - pattern.py": B,
            "index.html": b"",
        },
        {"s 1": B, "s-2": B},
    ),
    "Gradescope": (
        {"export/submission_1/pattern.py": A, "export/submission_metadata.yml": b""},
        {"submission_1": A},
    ),
    "groups": (
        {"A/s1/pattern.py": A, "A/s2/pattern.py": A, "B/s3.py": A, "B/s4.py": B, "C/s5/": b""},
        {"s1": A, "s2": A, "s3": A, "s4": B, "C": "Nothing"},
    ),
    "drafts, which are no groups": (
        {"s1/v1/pattern.py": A, "s1/v2/pattern.py": B, "s2/essay.docx": b""},
        {"s1": "ambiguous", "s2": "essay.docx"},
    ),
    "a note beside the wrapper": (
        {"hw/s1/pattern.py": A, "hw/s2/pattern.py": A, "notes.txt": b""},
        {"s1": A, "s2": A},
    ),
    "a late one beside the export": (
        {f"hw/s{n}/pattern.py": A for n in range(4)} | {"late.py": B},
        {f"s{n}": A for n in range(4)} | {"late": B},
    ),
    "one answer in the wrapper": ({"hw/s1.py": A, "hw/s2.pdf": b""}, {"s1": A, "s2": "s2.pdf"}),
    "numbered folders": (
        {"cs_101_11_a/pattern.py": A, "cs_101_12_b/pattern.py": A},
        {"cs_101_11_a": A, "cs_101_12_b": A},
    ),
    "numbered files": (
        {"hw_3_1041_a.py": A, "hw_3_1042_b.py": A, "2026_10_11_c.py": B},
        {"hw_3_1041_a": A, "hw_3_1042_b": A, "2026_10_11_c": B},
    ),
    "the export in a folder": (
        {"export.zip": zipped({"s1/pattern.py": A, "s2/pattern.py": A})},
        {"s1": A, "s2": A},
    ),
    "one student's zip": ({"s1.zip": zipped({"pattern.py": A})}, {"s1": A}),
    "beside the exercise": (
        {"lesson.toml": b"", "switch.py": A, "pattern.py": A, "s1/pattern.py": B},
        {"s1": B},
    ),
    "a copy at two depths": (
        {"s1/pattern.py": A, "s1/refactor/pattern.py": B, "s2.py": A},
        {"s1": "ambiguous", "s2": A},
    ),
    "equal copies": ({"s1/pattern.py": A, "s1/pattern (1).py": A}, {"s1": A}),
    "a name that begins another": (
        {
            "A - pattern.py": A,
            "A-B.zip": zipped({"pattern.py": B}),
            "C_pattern.py": A,
            "C_D.zip": zipped({"pattern.py": B}),
        },
        {"A": A, "A-B": B, "C": A, "C_D": B},
    ),
    "a dash in a name": (
        {"A - pattern.py": A, "A - B - pattern.py": B, "A - B - states.py": b""},
        {"A": A, "A - B": B},
    ),
    "equal files that may be two students'": (
        {"s1/pattern.py": A, "x/s2/pattern.py": A, "x/s3/pattern.py": A},
        {"s1": A, "x": "ambiguous"},
    ),
    "small sections": (
        {
            "Mon/submissions/A/pattern.py": A,
            "Tue/submissions/B/pattern.py": B,
            "in late/C.py": A,
            "in late/D.py": B,
        },
        {"A": A, "B": B, "C": A, "D": B},
    ),
    "one name, and no id": (
        {"A.py": A, "A.zip": zipped({"pattern.py": B})},
        {"A (A.py)": A, "A (A.zip)": B},
    ),
    "the name after the file": (
        {
            "pattern - A.py": A,
            "states - A.py": b"",
            "pattern - A B.py": B,
            "HW - C.py": A,
            "HW - D.py": B,
        },
        {"A": A, "A B": B, "C": A, "D": B},
    ),
    "a helper that may be theirs": (
        {"A_pattern.py": b"import states\n" + A, "A_states.py": b"", "B.py": B},
        {"A": "may be A_states.py", "A_states": "in one folder", "B": B},
    ),
    "helpers that hold the Controller": (
        {f"{s}_pattern.py": b"from states import Controller" for s in "AB"}
        | {"A_states.py": A, "B_states.py": B},
        {s + end: f"may be {s}_states.py. Put" for s in "AB" for end in ("", "_states")},
    ),
    "two answers in a folder": (
        {"s1.py": A, "s2.py": A, "s3.py": A}
        | {f"{top}/s4/pattern.py": A for top in ("x", "emailed")}
        | {"x/s5.py": B, "emailed/s5.py": B},
        {"s1": A, "s2": A, "s3": A, "s4": A, "s5": B, "x": "mark: s4/pattern.py, s5.py."},
    ),
    "a small section with a typo": (
        {f"Mon/s{n}.py": A for n in range(4)} | {"Tue/s5.py": A, "Tue/s6.py": b"class Controler:"},
        {f"s{n}": A for n in range(4)} | {"Tue": "mark: s5.py, s6.py."},
    ),
    "late work beside an export": (
        moodle(1, 2) | {"s4.ipynb": b"", "s5.rar": b"", "s6.py.txt": A},
        {"s1": A, "s2": A, "s4": "s4.ipynb", "s5": "s5.rar", "s6": "s6.py.txt"},
    ),
    "documents beside an export": (moodle(1, 2) | {"notes.docx": b""}, {"s1": A, "s2": A}),
    "documents beside loose work": (
        moodle(1) | {"s9.py": B, "notes.docx": b"", "README - s3.md": b"", "s2_readme.txt": b""},
        {"s1": A, "s9": B, "notes": "notes.docx"},
    ),
    "a copy's number before the name": (
        {"pattern (1) - s4.py": A, "pattern(2)_s5.py": B, "HW (1) - s6.py": A},
        {"s4": A, "s5": B, "s6": A},
    ),
    "names as they are on the disk": (
        {
            "a_11_901_pattern.py": A,
            "a_11_902_pattern-1.py": B,
            "c_12_903_pattern.py": A,
            "HW_b_attempt_2026-10-01-12-00-00.txt": b"",
        },
        {"c": A, "a": "a_11_901_pattern.py, a_11_902_pattern-1.py", "b": "in: HW_b_attempt_2026"},
    ),
    "a name that looks hidden": (
        {". A_12_assignsubmission_file/pattern.py": A, ".B_13_assignsubmission_file/pattern.py": B},
        {". A": A, ".B": B},
    ),
    "spreadsheets": (
        {"A.xlsx": b"", "B.py": B, "C.json": b"", "grades.csv": b""},
        {"A": "A.xlsx", "B": B, "C": "C.json"},
    ),
    "starters": (
        {
            "s1/pattern.py": STARTER,
            "s1/pattern_mine.py": A,
            "s2/pattern.py": STARTER,
            "s2/mine/pattern.py": B,
            "s3/pattern.py": STARTER,
            "s4/pattern.py": STARTER,
            "s4/work.zip": b"damaged",
            "s5/refactor/pattern.py": STARTER,
            "s5/dash/pattern.py": A,
            "s6/pattern.py": STARTER,
            "s6/states.py": b"class Idle: pass",
        },
        {"s1": A, "s2": B, "s3": STARTER, "s4": "damaged", "s5": STARTER, "s6": "untouched"},
    ),
    "a starter in a class of one": ({"s1/pattern.py": STARTER, "s1/pattern_x.py": A}, {"s1": A}),
    "sections with a namesake": (
        {"Mon/A/pattern.py": A, "Mon/B/pattern.py": A, "Tue/A/pattern.py": B, "Tue/C.py": B},
        {"A (Mon/A)": A, "A (Tue/A)": B, "B": A, "C": B},
    ),
    "sections with a wrapper each": (
        {"Mon/all/A.py": A, "Mon/all/B.py": A, "Tue/all/C.py": B, "Tue/all/D.py": B},
        {"A": A, "B": A, "C": B, "D": B},
    ),
    "sections as zips": (
        {
            "Mon.zip": zipped(moodle(1, 2)),
            "Tue.zip": zipped(moodle(3)),
            "s4.zip": zipped({"pattern.py": B}),
        },
        {"s1": A, "s2": A, "s3": A, "s4": B},
    ),
    "late folders": (
        {
            "s1/pattern.py": A,
            "late/s2/pattern.py": B,
            "Late submissions/s3.py": B,
            "s4 (late)/own/pattern.py": A,
        },
        {"s1": A, "s2": B, "s3": B, "s4 (late)": A},
    ),
    "a folder in a site's export": (
        moodle(1, 2) | {f"x/{name}": B for name in moodle(3)},
        {"s1": A, "s2": A, "s3": B},
    ),
    "several files, which are no section": (
        {"s1/one.py": A, "s1/two.py": B, "s2/own/pattern.py": A},
        {"s1": "ambiguous", "s2": A},
    ),
    "folders that all students have": (
        {f"s{n}/{part}/pattern.py": text for n in (1, 2) for part, text in (("x", A), ("y", B))},
        {"s1": "ambiguous", "s2": "ambiguous"},
    ),
    "numbered like Canvas": (
        {"HW_3_12_A.py": A, "HW_3_13_B.py": B, "cs_1_14_pattern.py": A, "cs_1_15_pattern.py": B},
        {"HW_3_12_A": A, "HW_3_13_B": B, "cs_1_14": A, "cs_1_15": B},
    ),
    "Canvas's other names": (
        {
            "2a_11_901_pattern.py": A,
            "2a_11_902_states.py": b"",
            "anon_aB3x9_903_pattern.py": A,
            "anon_aB3x9_904_states.py": b"",
            "LATE_anon_12345_905_pattern.py": B,
            "b_c1041_question_77_906_pattern.py": B,
            "b_c1041_question_78_907_states.py": b"",
            f"d_14_908_pattern-{UUID}.py": A,
            "d_14_909_draft.py": B,
            "e_15_text.html": b"",
        },
        {"2a": A, "anon_aB3x9": A, "anon_12345": B, "b_c": B, "d": A, "e": "text.html"},
    ),
    "a Moodle group with no number": (
        {
            "Default group_assignsubmission_file/pattern.py": A,
            "Default group_assignsubmission_onlinetext/onlinetext.html": b"",
        },
        {"Default group": A},
    ),
    "one user of Blackboard": (
        {"HW 1_de_day_attempt_2026-10-01-12-00-00_pattern.py": A},
        {"de_day": A},
    ),
    "attempts in an unknown order": (
        {"11-4 - A - 1 okt 2026 1200/pattern.py": A, "11-4 - A - 2 okt 2026 1200/x.py": B},
        {"A": "Which attempt is the last"},
    ),
    "nothing to mark": (
        {
            "s1/": b"",
            "s2/essay.docx": b"",
            "s3.txt": b"",
            "s4/switch.py": A,
            "s5/pattern.py": A,
            "s5/pattern (2).py": B,
            "s6.zip": b"not one",
            "s7.zip": zipped({"../pattern.py": A}),
            "s8.zip": zipped({"pattern.py": A, "big": bytes(21_000_000)}),
        },
        {
            "s1": "Nothing was handed in",
            "s2": "essay.docx",
            "s3": "s3.txt",
            "s4": "Handed in: switch.py",
            "s5": "ambiguous",
            "s6": "damaged",
            "s7": "outside its folder",
            "s8": "limit of 20 MB",
        },
    ),
}


@pytest.mark.parametrize("is_zip", [False, True])
@pytest.mark.parametrize("export", EXPORTS)
def test_each_student_gets_one_row(export, is_zip, tmp_path):
    files, wanted = EXPORTS[export]
    zipfile.ZipFile(io.BytesIO(zipped(files))).extractall(tmp_path)
    found = chosen(listed(zipped(files)) if is_zip else list(folder_items(tmp_path)))
    assert found.keys() == wanted.keys()
    for student, result in wanted.items():
        assert result in found[student] if isinstance(result, str) else result == found[student]


@pytest.mark.parametrize(
    "files, unused",
    [
        ({"pattern.py": b"from lib.states import Controller", "lib/states.py": A}, ""),
        ({"pattern.py": A, "test_it.py": b"from pattern import Controller", "a.pdf": b""}, ""),
        ({"pattern.py": A, "old/first.py": B, "pattern_v2.py": B}, "old/first.py, pattern_v2.py."),
        ({"pattern.py": A, "s6.py": b"class Controler:"}, "s6.py."),
        ({"s 6.py": A, "s 7.py": b"class Controler:"}, "s 7.py."),
        ({"s6.py": A, "s7.pdf": b""}, "s7.pdf."),
        ({"s6/pattern.py": A, "s7/report.pdf": b""}, "s7/report.pdf."),
    ],
)
def test_a_row_names_the_files_that_may_be_anothers(files, unused):
    note = choose_file(listed(zipped(files)), EXERCISE, None).note
    assert note.partition("Not marked: ")[2] == unused


@pytest.mark.parametrize("written, told", [("utf-8", None), ("cp932", "cp932")])
def test_names_without_the_flag(written, told):
    raw = "表ソ".encode(written)
    data = zipped({"x" * len(raw) + "/pattern.py": A}).replace(b"x" * len(raw), raw)
    assert chosen(listed(data, told)) == {"表ソ": A}


def test_names_in_a_code_page_are_not_guessed():
    data = zipped({"xxxx.py": A}).replace(b"xxxx", "状態".encode("cp932"))
    with pytest.raises(InputError, match="with --encoding"):
        listed(data)
    with pytest.raises(BadSubmission, match="--encoding ascii"):
        listed(data, "ascii")


@pytest.mark.parametrize(
    "form, earlier, later",
    [
        ("11-456 - A - {}/pattern.py", "Oct 1, 2026 900 AM", "Oct 1, 2026 100 PM"),
        ("11-456 - A - {}/pattern.py", "Oct 1, 2026 100 PM", "Oct 1, 2026 200 PM"),
        ("11-456 - A - {} - pattern.py", "Dec 31, 2026 1159 PM", "Jan 1, 2027 1201 AM"),
        ("11-456 - A - {}/pattern.py", "9 October 2026 2300", "10 October 2026 0900"),
        ("HW_A_attempt_{}_pattern.py", "2026-10-01-12-00-00", "2026-10-02-09-00-00"),
        ("Student Work/Submitted files/A/State/{}/pattern.py", "Version 9", "Version 10"),
        ("A/State/{}/pattern.py", "Version 1", "Version 2"),
    ],
)
def test_the_later_attempt_is_marked(form, earlier, later):
    [submission] = sorted_out(listed(zipped({form.format(earlier): A, form.format(later): B})))
    assert (submission.student, answer_of(submission)) == ("A", B)
    assert f"later attempt ({later})" in submission.note


@pytest.mark.parametrize(
    "name, number",
    [
        ("A_12_assignsubmission_file/pattern.py", "12"),
        ("a_LATE_12_901_pattern.py", "12"),
        ("a12_question_7_901_pattern.py", "12"),
        ("12-456 - A - Oct 1, 2026 100 PM/pattern.py", "12"),
        ("HW_a12_attempt_2026-10-01-12-00-00_pattern.py", "a12"),
        ("A - pattern.py", None),
    ],
)
def test_the_sites_id_is_kept(name, number):
    assert [submission.id for submission in sorted_out(listed(zipped({name: A})))] == [number]


@pytest.mark.parametrize("export", EXPORTS)
def test_every_file_has_a_row_or_is_listed(export):
    items, folders = listed(zipped(EXPORTS[export][0])), ClassFolders(EXERCISE)
    submissions = submissions_of(items, folders, "class")
    if export in ("Brightspace", "attempts in an unknown order"):
        return  # Their rows tell of the earlier attempts.
    known = [*folders.ignored, *(item.origin for s in submissions for item in s.items)]
    for item in items:
        assert item.kind == "folder" or any(
            f"{path}/".startswith(f"{item.origin}/") or item.origin.startswith(f"{path}/")
            for path in known
        )


@pytest.mark.parametrize("name", ["../x.py", "/x.py", "s1/../../x.py", "C:/x.py", "..\\x.py"])
def test_a_zip_that_leads_outside_is_refused(name):
    with pytest.raises(InputError, match="outside its folder"):
        listed(zipped({name: A}))


def test_a_zip_past_the_limit_is_refused():
    with pytest.raises(InputError, match="limit of 1 MB"):
        listed(zipped({"s1/pattern.py": bytes(1_000_001)}), limit=1_000_000)


def test_a_link_in_a_zip_is_not_followed():
    link = zipfile.ZipInfo("s1/pattern.py")
    link.external_attr = stat.S_IFLNK << 16
    assert "is a link" in chosen(listed(zipped({link: b"../solution.py"})))["s1"]


@pytest.mark.skipif(sys.platform == "win32", reason="only an administrator may make a link")
def test_a_link_in_a_folder_is_not_followed(tmp_path):
    (tmp_path / "s1").mkdir()
    (tmp_path / "s1/pattern.py").symlink_to(__file__)
    assert "is a link" in chosen(list(folder_items(tmp_path)))["s1"]


def test_a_renamed_module_can_still_be_imported():
    items = listed(zipped({"s1_11_901_pattern-1.py": A, f"s1_11_902_states-{UUID}.py": b"B"}))
    [submission] = sorted_out(items)
    assert choose_file(submission.items, EXERCISE, None).files["states.py"] == b"B"
