import io
import stat
import sys
import unicodedata
import zipfile

import pytest

from visualizer.course.exercises import exercise_folder, read_exercise
from visualizer.errors import InputError
from visualizer.marking.submissions.choice import choose_file
from visualizer.marking.submissions.files import MAX_ZIP_BYTES, folder_items, opened, zip_items
from visualizer.marking.submissions.students import submissions_of

EXERCISE = read_exercise(exercise_folder("refactor"))
A, B = b"class Controller: a", b"class Controller: b"


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def listed(data, encoding="cp437", limit=MAX_ZIP_BYTES):
    return zip_items(zipfile.ZipFile(io.BytesIO(data)), "class.zip", encoding, limit)


def chosen(items):
    """By student: the content of the file to mark, or why there is none."""
    found = {}
    for submission in submissions_of(opened(items, "cp437"), EXERCISE, "class"):
        assert submission.student not in found
        try:
            choice = choose_file(submission, EXERCISE, "cp437")
            found[submission.student] = choice.files[choice.main]
        except InputError as error:
            found[submission.student] = str(error)
    return found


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
        {"pattern": A, "a": A, "a_b": B},
    ),
    "Blackboard": (
        {
            "HW_1_a_x_attempt_2026-10-01-12-00-00.txt": b"",
            "HW_1_a_x_attempt_2026-10-01-12-00-00_pattern.py": A,
            "HW_1_b_x_attempt_2026-10-01-12-00-00_pattern.py": A,
            "HW_1_s3_attempt_2026-10-01-12-00-00_pattern.py": B,
        },
        {"x (HW_1_a_x)": A, "x (HW_1_b_x)": A, "s3": B},
    ),
    "Brightspace": (
        {
            "11-456 - s 1 - Oct 1, 2026 1200 PM/pattern.py": A,
            "11-456 - s 1 - Oct 2, 2026 100 PM/pattern.py": B,
            "12-456 - s-2 - Oct 1, 2026 1200 PM - pattern.py": B,
            "index.html": b"",
        },
        {"s 1": "ambiguous", "s-2": B},
    ),
    "Gradescope": (
        {"export/submission_1/pattern.py": A, "export/submission_metadata.yml": b""},
        {"submission_1": A},
    ),
    "groups": (
        {"A/s1/pattern.py": A, "A/s2/pattern.py": A, "B/s3.py": A, "B/s4.py": B, "C/s5/": b""},
        {"s1": A, "s2": A, "s3": A, "s4": B, "s5": "Nothing"},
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


@pytest.mark.parametrize("written, told", [("utf-8", "cp437"), ("cp932", "cp932")])
def test_names_without_the_flag(written, told):
    raw = "表ソ".encode(written)
    data = zipped({"x" * len(raw) + "/pattern.py": A}).replace(b"x" * len(raw), raw)
    assert chosen(listed(data, told)) == {"表ソ": A}
    assert list(chosen(listed(data)).values()) == [A]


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
    items = listed(zipped({"s1_11_901_pattern-1.py": A, "s1_11_902_states-1.py": B}))
    [submission] = submissions_of(items, EXERCISE, "class")
    assert choose_file(submission, EXERCISE, "cp437").files["states.py"] == B
