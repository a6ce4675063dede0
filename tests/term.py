"""A made-up class whose hand-ins are untidy, and whose right grades are known beforehand."""

import itertools
import json
import random
from dataclasses import dataclass

from tests.hand_ins import RIGHT, cell, signed, zipped

FIRST = ["Anna", "Li", "José", "Zoë", "Kim", "Omar", "Priya", "Sam", "Ngozi", "Jan", "Mei", "Tom"]
LAST = ["Smith", "Wei", "Peña", "O'Neil", "van Dyk", "Ito", "Okoro", "Müller", "Rao", "Costa"]
WRONG = "{name} = lambda *given: 'a guess'"


@dataclass
class Student:
    first: str
    last: str
    number: int
    passes: set[str] | None  # None, if nothing of theirs can be graded


def edited(path, answers):
    saved = json.loads(path.read_bytes())
    for each in saved["cells"]:
        for id in answers.keys() & each["metadata"].get("tags", ()):
            each["source"] = answers[id]
    return json.dumps(saved, indent=1)


def with_cells(text, *sources):
    saved = json.loads(text)
    return json.dumps(saved | {"cells": [*map(cell, sources), *saved["cells"]]})


def in_another_name(path, answers, names):
    """Each answer under a name of the learner's own, which is what they pass to `check`."""
    text = edited(
        path,
        {id: f"{answers[id]}\nmy_{names[id]} = {names[id]}\ndel {names[id]}" for id in answers},
    )
    for id in answers:
        text = text.replace(f".check({names[id]})", f".check(my_{names[id]})")
    return text


def forms(path, answers, names, who):
    """The files that a learner uploads, in each way that learners do."""
    name, work, blank = path.name, edited(path, answers), path.read_text("utf-8")
    moved = edited(path, {id: f"%run -i part_{names[id]}.py" for id in answers})
    parts = {f"part_{names[id]}.py": answers[id] for id in answers}
    yield {name: work}
    yield {f"{name}.txt": "\ufeff" + work.replace("\n", "\r\n")}
    yield {"hand-in.zip": zipped({"hand-in.json": signed(who), f"exercises/{name}": work})}
    yield {"work.zip": zipped({f"hw/{name}": work, "__MACOSX/hw/._a": "", "hw/.DS_Store": ""})}
    yield {name: blank, "new.zip": zipped({"again.zip": zipped({"final.ipynb": work})})}
    yield {name: moved} | parts
    yield {"Untitled.ipynb": in_another_name(path, answers, names)}
    yield {name: with_cells(work, "input()", "import nothing_of_the_kind"), "notes.pdf": "%PDF"}
    yield {f"copy of {name}": work, "damaged.ipynb": work[:200]}
    yield {"essay.docx": "PK"}


def download(platform, path, names, count, seed=0):
    """The platform's files for the exercises `names` of one notebook, and who wrote them."""
    chance, files, students = random.Random(seed), {}, []
    file_numbers = itertools.count(7000)
    for n in range(count):
        first, last = FIRST[n // 2 % len(FIRST)], LAST[n // 2 % len(LAST)]  # each has a namesake
        fates = {id: chance.choices("rwb", [6, 2, 1])[0] for id in names}
        answers = {id: RIGHT[id] for id in names if fates[id] == "r"}
        student = Student(first, last, 1000 + n, set(answers))
        answers |= {id: WRONG.format(name=names[id]) for id in names if fates[id] == "w"}
        ways = list(forms(path, answers, names, f"{first} {last}"))
        uploaded = ways[(n + seed) % len(ways)]
        student.passes = None if "essay.docx" in uploaded else student.passes
        late, flat = "_LATE" * (chance.random() < 0.2), chance.choice("_/")
        for name, content in uploaded.items():
            if platform == "Canvas":
                who = "".join(filter(str.isalnum, f"{last}{first}".lower()))
                files[f"{who}{late}_{student.number}_{next(file_numbers)}_{name}"] = content
            else:
                files[f"{first} {last}_{student.number}_assignsubmission_file{flat}{name}"] = (
                    content
                )
        students.append(student)
    return files, students


def sheet(platform, students, assignment, points):
    """The platform's export."""
    total = f"{sum(points.values()):.2f}"
    if platform == "Canvas":
        lines = [f"Student,ID,SIS Login ID,Section,{assignment} (77),Midterm (78),Final Score"]
        lines += [f"    Points Possible,,,,{total},100.00,(read only)"]
        row = '"{last}, {first}",{number},00{number},A,,61.00,0.00'
    else:
        lines = ['\ufeffIdentifier,"Full name",Grade,"Maximum Grade","Last modified (grade)"']
        row = '"Participant {number}","{first} {last}",,{total},-'
    everyone = [*students, Student("Never", "Seen", 999, None)]
    lines += [row.format(**vars(each), total=total) for each in everyone]
    return "\n".join([*lines, ""]).encode()


def upload(platform, students, assignment, points):
    """What the file to upload should be."""
    if platform == "Canvas":
        lines = [f"Student,ID,SIS Login ID,Section,{assignment} (77)"]
        row = '"{last}, {first}",{number},00{number},A,{grade:.2f}'
    else:
        lines = ["Identifier,Full name,Grade,Last modified (grade)"]
        row = "Participant {number},{first} {last},{grade:.2f},-"
    for each in (each for each in students if each.passes is not None):
        lines.append(row.format(**vars(each), grade=sum(points[id] for id in each.passes)))
    return "\r\n".join([*lines, ""]).encode()
