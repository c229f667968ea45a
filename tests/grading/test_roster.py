import pytest

from tests.grading.test_submissions import EXERCISE, A, B, answer_of, listed, zipped
from visualizer.errors import InputError
from visualizer.grading.submissions.folders import ClassFolders
from visualizer.grading.submissions.matching import matched
from visualizer.grading.submissions.roster import Roster
from visualizer.grading.submissions.students import submissions_of

NOTHING, STRANGER, UNSURE = "Nothing was handed in", "Not on the roster", "not certain"
CANVAS = "Student,ID,SIS User ID,SIS Login ID,Quiz (7)\n    Points Possible,,,,10\n"
USERS, IMPORTS = "Username\ns1\ns2\ns3\n", b"from states import Controller"


def blackboard(*names):
    return {f"Lab_3_{name}_attempt_2026-10-01-12-00-00_pattern.py": A for name in names}


CLASSES = {
    "several titles": (USERS, blackboard("Mon_s1", "Mon_s2", "Tue_s3"), [A, A, A]),
    "a user name that ends in another": (
        USERS,
        blackboard("s1", "s2", "de_s3"),
        [A, A, "See the 1 unmatched submission at the end", STRANGER],
    ),
    "a user name that ends in another, after a title": (
        USERS,
        blackboard("Mon_s1", "Mon_s2", "Mon_de_s3", "Tue_s4"),
        [A, A, NOTHING, STRANGER, STRANGER],
    ),
    "a title that nothing bears out": (USERS, blackboard("de_s1"), [NOTHING] * 3 + [STRANGER]),
    "loose helpers": (
        USERS,
        {"s1_pattern.py": IMPORTS, "s1_states.py": A, "s2.py": IMPORTS, "states_s2.py": B},
        [IMPORTS, IMPORTS, "id. Ask for it."],
    ),
    "another's helper": (
        USERS,
        {"s1_pattern.py": IMPORTS, "s2_states.py": A},
        ["in one folder", NOTHING, NOTHING, STRANGER],
    ),
    "namesakes with ids": (
        "Name,ID\nA B,11\nA B,12\n",
        {"A B.py": A},
        [UNSURE, UNSURE, "A B (id 11); A B (id 12)."],
    ),
    "Canvas": (
        CANVAS + '"B, A",11,12,ab,12\n"B, A",12,11,ab2,11\n"D, C",13,,cd,\n',
        {"ba_12_901_pattern.py": B, "ba_11_902_pattern.py": A},
        [A, B, NOTHING],
    ),
    "a namesake with another id": (
        CANVAS + '"B, A",11,,ab,\n',
        {"ba_99_901_pattern.py": A},
        ["ba (id 99). The ids differ", "B, A (id 11). The ids differ"],
    ),
    "Moodle's worksheet": (
        "Identifier,Full name,Grade\nParticipant 11,A B,\nParticipant 12,A B,\nParticipant 13,,\n",
        {
            "A B_11_assignsubmission_file/pattern.py": A,
            "A B_12_assignsubmission_file/pattern.py": B,
            "Participant_13_assignsubmission_file/pattern.py": A,
        },
        [A, B, A],
    ),
    "a group's number": (
        "Identifier,Full name,Group\nParticipant 11,A B,Red\nParticipant 12,C D,Blue\n",
        {"Red_12_assignsubmission_file/pattern.py": A},
        [NOTHING, NOTHING, STRANGER],
    ),
    "the school's numbers are not the site's": (
        "First name,Last name,ID number\nA,B,12\nC,D,13\n",
        {"A B_13_assignsubmission_file/pattern.py": A, "E F_12_assignsubmission_file/x.py": B},
        [A, NOTHING, STRANGER],
    ),
    "an id and a name that disagree": (
        "Name,ID\nA B,11\nC D,12\n",
        {"A B_12_assignsubmission_file/pattern.py": A},
        [UNSURE, UNSURE, UNSURE],
    ),
    "a score is no id": (
        "Name,Score,Quiz ID\nA B,12,12\n",
        {"x_12_901_pattern.py": A, "12.py": B},
        [NOTHING, STRANGER, STRANGER],
    ),
    "Blackboard": (
        "Last Name,First Name,Username\nDay,De,day\nD,C,de_day\n",
        {"HW 1_de_day_attempt_2026-10-01-12-00-00_pattern.py": A},
        [NOTHING, A],
    ),
    "a user name that spells another's name": (
        "Name,Username\nA B,s1\n",
        {"HW_ab_attempt_2026-10-01-12-00-00_pattern.py": A},
        [NOTHING, STRANGER],
    ),
    "Brightspace": (
        "OrgDefinedId,Username,Last Name,First Name\n#7,#ab,B,A\n#8,#cd,D,C\n",
        {
            "11-4 - A B - Oct 1, 2026 100 PM/pattern.py": A,
            "12-4 - cd C D - Oct 1, 2026 100 PM/x.py": B,
        },
        [A, B],
    ),
    "GitHub Classroom": (
        "identifier,github_username,github_id,name\ns1,a-b,5,\ns2,b,6,\ns3,c,7,\n",
        {"hw-1-a-b/pattern.py": A, "hw-1-c/pattern.py": B},
        [A, NOTHING, B],
    ),
    "Gradescope": (
        "Name,SID,Submission ID\nA B,6,5\nC D,5,6\n",
        {"submission_5/pattern.py": A, "submission_6/pattern.py": B},
        [A, B],
    ),
    "spellings": (
        'Name,Email,Student ID\n"B, A",,\nC D,,\nE F,e@x.test,\nG H,g@x.test,\nI J,,77.0\n',
        {"A B.py": A, "dc.py": B, "E@x.test/pattern.py": A, "g.py": B, "77_I_J.py": A},
        [A, B, A, B, A],
    ),
    "namesakes on the list": ("Name\nA B\nA B\n", {"A B.py": A}, [UNSURE] * 3),
    "namesakes on the site": (
        "Name\nA B\n",
        {"ba_11_901_pattern.py": A, "ba_12_902_pattern.py": B},
        [UNSURE] * 3,
    ),
    "a name beside any file's": ("Name\nA\nB\n", {"A - x.py": A, "A - y.txt": B}, [A, NOTHING]),
    "part of a name": ("First name,Last name\nA,B\n", {"A.py": A}, [NOTHING, STRANGER]),
    "two entries of one student": (
        "Name,Username\nA B,ab\nC D,cd\n",
        {"A B.py": A, "ab.py": B, "C D/pattern.py": A, "cd/notes.txt": b""},
        ["ambiguous", A],
    ),
    "the list tells a folder of students": (
        "Name\nA\nB\nC\n",
        {"A/x/pattern.py": A, "other/B/pattern.py": B},
        [A, B, NOTHING],
    ),
}


def roster_of(folder, content):
    (folder / "roster.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    return Roster(folder / "roster.csv")


@pytest.mark.parametrize("name", CLASSES)
def test_nobody_gets_anothers_file(name, tmp_path):
    text, files, wanted = CLASSES[name]
    roster = roster_of(tmp_path, text)
    folders = ClassFolders(EXERCISE, rows_named=roster.rows_named)
    rows = matched(submissions_of(listed(zipped(files)), folders, "class"), roster)
    for found, result in zip(map(answer_of, rows), wanted, strict=True):
        assert result in found if isinstance(result, str) else result == found


@pytest.mark.parametrize(
    "text",
    [
        '\ufeffName,ID\r\n"B, é",007\r\n',
        "Name;ID\nB, é;007\n",
        "Name\tID\rB, é\t007\r",
        'Class list\n\n"Name","ID"\n,\n"B, é",007,\n\n',
        "sep=;\nName;ID\nB, é;007\n",
    ],
)
def test_a_roster_as_people_save_it(text, tmp_path):
    roster = roster_of(tmp_path, text)
    assert (roster.header, roster.rows) == (["Name", "ID"], [["B, é", "007"]])


@pytest.mark.parametrize(
    "content, message",
    [
        ("", "no column that tells who"),
        ("A,12\nB,13\n", "no column that tells who"),
        (CANVAS, "lists no students"),
        ("Name\né\n".encode("cp1252"), "UTF-8"),
        ("Name\nA\n".encode("utf-16"), "UTF-8"),
        ("Name,ID\nB, A,12\n", "roster.csv:2: .*more cells"),
        ('Name,ID\n"A,12\nB,13\n', "quotes"),
    ],
)
def test_a_bad_roster_is_refused(content, message, tmp_path):
    with pytest.raises(InputError, match=message):
        roster_of(tmp_path, content)
