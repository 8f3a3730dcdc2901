"""Random imports, edits, undos and forgets, played against a simple model of a mark book."""

import copy
import random
from dataclasses import dataclass, field
from datetime import date, timedelta

import pytest
import specimens
from conftest import THOROUGH

STEPS_A_GAME = 125
GAMES = 80 if THOROUGH else 2
LABELS = ["Q1", "Q2", "Q3"]  # the first two are marked in points, and the third by a key
KEYED = "Q3"
OPTIONS = "ABCD"
CONCEPTS = ["ratio", "area", "money", "time"]
NAMES = ["Ann", "Bob", "Cleo", "Dev", "Eli", "Fay", "Gus", "Hana", "Ivo", "Jo", "Kit", "Lev"]
NAME_OF = {str(101 + i): f"{name} Zq{name.lower()}" for i, name in enumerate(NAMES)}


@dataclass
class Sheet:
    """A teacher's file. A cell holds points, an option, or None for an absence."""

    title: str
    day: date
    key: str
    concepts: dict
    cells: dict


@dataclass
class Field:
    """A value, and what the files last said of it."""

    now: object
    filed: object

    def take(self, given):
        if given != self.filed:
            self.now = self.filed = given


@dataclass
class StoredTest:
    name: str
    day: date
    key: Field
    concepts: dict
    full: dict
    cells: dict = field(default_factory=dict)


@dataclass
class Book:
    """The model. Tests go by their sheets' titles, and a log's answers by student and minute."""

    tests: dict = field(default_factory=dict)
    log: dict = field(default_factory=dict)
    students: set = field(default_factory=set)
    merged: dict = field(default_factory=dict)
    renamed: dict = field(default_factory=dict)
    pass_mark: int = 60

    def cell_tables(self):
        return [self.log, *(test.cells for test in self.tests.values())]

    def forget(self, ids):
        self.students -= ids
        self.merged = {old: new for old, new in self.merged.items() if old not in ids}
        for cells in self.cell_tables():
            for cell in [cell for cell in cells if cell[0] in ids]:
                del cells[cell]

    def rows(self):
        rows = [
            (student, "drill", f"2026-01-01 09:{minute:02}", "", "", "", mark.now, "sums")
            for (student, minute), mark in self.log.items()
        ]
        for test in self.tests.values():
            for (student, label), mark in test.cells.items():
                if mark.now is None:
                    continue
                full, choice = test.full[label], mark.now if label == KEYED else ""
                points = full * (choice == test.key.now) if choice else mark.now
                right = int(100 * points >= self.pass_mark * full)
                question, concept = f"{test.name} / {label}", test.concepts[label].now
                rows.append(
                    (
                        student,
                        question,
                        str(test.day),
                        choice,
                        str(points),
                        str(full),
                        right,
                        concept,
                    )
                )
        return sorted(rows)


class Game:
    def __init__(self, ktlab, seed):
        self.ktlab, self.chance = ktlab, random.Random(seed)
        self.book, self.history = Book(), []
        self.sheets, self.forgotten, self.count = [], set(), 0

    def fresh(self):
        self.count += 1
        return self.count

    def fresh_day(self):
        return date(2026, 2, 1) + timedelta(self.fresh())

    def draw_cell(self, label):
        if self.chance.random() < 0.08:
            return None
        return self.chance.choice(OPTIONS) if label == KEYED else self.chance.randint(0, 5)

    def run(self, *words):
        return self.ktlab.run(*words)

    def edit(self, verb, *words):
        self.run(*verb.split(), "g", *words)

    def pick_test(self):
        return self.chance.choice(list(self.book.tests.values()))

    def pick_student(self):
        return self.chance.choice(sorted(self.book.students))

    def admit(self, student):
        """Whose a file's row is, or None."""
        if student in self.forgotten:
            return None
        student = self.book.merged.get(student, student)
        self.book.students.add(student)
        return student

    def import_file(self, lines, *options):
        self.ktlab.write("in.csv", "\n".join(lines) + "\n")
        joining = ["--append", "--yes"] if self.history else []
        self.run("import", "in.csv", "--name", "g", *joining, *options)

    def import_sheet(self, sheet, students):
        book = self.book
        students = list({book.merged.get(each, each): each for each in students}.values())
        for student in students:
            for label in LABELS:
                sheet.cells.setdefault((student, label), self.draw_cell(label))
        for label in LABELS:  # so that the sheet shows what each column holds
            while sheet.cells[students[0], label] is None:
                sheet.cells[students[0], label] = self.draw_cell(label)
        lines = [
            f"{sheet.title} {sheet.day}",
            "Student ID,Name," + ",".join(LABELS),
            "Concepts,," + ",".join(sheet.concepts[label] for label in LABELS),
            "Full marks,,5,5,2",
            f"Key,,,,{sheet.key}",
        ]
        for student in students:
            cells = [sheet.cells[student, label] for label in LABELS]
            texts = ["absent" if cell is None else str(cell) for cell in cells]
            lines.append(",".join([student, NAME_OF[student], *texts]))
        if self.chance.random() < 0.1:
            book.pass_mark = self.chance.choice([40, 60, 80])
        self.import_file(lines, "--pass", book.pass_mark)

        concepts = {label: book.renamed.get(name, name) for label, name in sheet.concepts.items()}
        test = book.tests.setdefault(
            sheet.title,
            StoredTest(
                sheet.title,
                sheet.day,
                Field(sheet.key, sheet.key),
                {label: Field(name, name) for label, name in concepts.items()},
                {"Q1": 5, "Q2": 5, "Q3": 2},
            ),
        )
        for label in LABELS:
            test.concepts[label].take(concepts[label])
        for student in students:
            owner = self.admit(student)
            for label in LABELS:
                if owner and (given := sheet.cells[student, label]) is not None:
                    test.cells.setdefault((owner, label), Field(None, None)).take(given)

    def new_sheet(self):
        concepts = {label: self.chance.choice(CONCEPTS) for label in LABELS}
        sheet = Sheet(
            f"Week {self.fresh()} quiz", self.fresh_day(), self.chance.choice(OPTIONS), concepts, {}
        )
        self.sheets.append(sheet)
        self.import_sheet(sheet, self.chance.sample(sorted(NAME_OF), self.chance.randint(3, 9)))

    def corrected_sheet(self):
        """Of some students only, with a few marks and perhaps a concept changed."""
        sheet = self.chance.choice(self.sheets)
        students = self.chance.sample(sorted(NAME_OF), self.chance.randint(1, 12))
        for _ in range(self.chance.randint(0, 3)):
            label = self.chance.choice(LABELS)
            sheet.cells[self.chance.choice(students), label] = self.draw_cell(label)
        if self.chance.random() < 0.3:
            sheet.concepts[self.chance.choice(LABELS)] = self.chance.choice(CONCEPTS)
        self.import_sheet(sheet, students)

    def timed_log(self):
        """Its rows overlap those of earlier logs, and may correct them."""
        lines, seen = ["student,name,question,concepts,correct,time"], set()
        for _ in range(self.chance.randint(1, 8)):
            student, minute = self.chance.choice(sorted(NAME_OF)), self.chance.randint(1, 4)
            owner, right = self.admit(student), self.chance.randint(0, 1)
            if (owner, minute) in seen:
                continue
            seen.add((owner, minute))
            lines.append(
                f"{student},{NAME_OF[student]},drill,sums,{right},2026-01-01T09:{minute:02}"
            )
            if owner:
                self.book.log.setdefault((owner, minute), Field(None, None)).take(right)
        self.import_file(lines)

    def correct(self):
        test, student, label = self.pick_test(), self.pick_student(), self.chance.choice(LABELS)
        mark = self.draw_cell(label)
        self.edit(
            "dataset correct", student, f"{test.name} / {label}", "absent" if mark is None else mark
        )
        test.cells.setdefault((student, label), Field(None, None)).now = mark

    def fix_key(self):
        test = self.pick_test()
        test.key.now = self.chance.choice(OPTIONS)
        self.edit("dataset key", f"{test.name} / {KEYED}", test.key.now)

    def fix_full_marks(self):
        test, label = self.pick_test(), self.chance.choice(LABELS)
        test.full[label] = self.chance.randint(6, 9)
        self.edit("dataset full-marks", f"{test.name} / {label}", test.full[label])

    def set_concept(self):
        test, label = self.pick_test(), self.chance.choice(LABELS)
        test.concepts[label].now = f"topic{self.fresh()}"
        self.edit("dataset concepts", f"{test.name} / {label}", test.concepts[label].now)

    def rename_concept(self):
        """Often into another, which merges the two."""
        old, new = (self.pick_test().concepts[self.chance.choice(LABELS)].now for _ in range(2))
        new = new if new != old else f"topic{self.fresh()}"
        self.edit("dataset rename-concept", old, new)
        book = self.book
        book.renamed = {was: new if now == old else now for was, now in book.renamed.items()}
        book.renamed[old] = new
        for test in book.tests.values():
            for concept in test.concepts.values():
                concept.now = new if concept.now == old else concept.now
                concept.filed = new if concept.filed == old else concept.filed

    def rename_test(self):
        test, name = self.pick_test(), f"Paper {self.fresh()}"
        self.edit("test rename", test.name, name)
        test.name = name

    def redate_test(self):
        test = self.pick_test()
        test.day = self.fresh_day()
        self.edit("test redate", test.name, test.day)

    def remove_test(self):
        title = self.chance.choice(sorted(self.book.tests))
        self.edit("test remove", self.book.tests.pop(title).name)

    def merge_students(self):
        book = self.book
        old, new = self.pick_student(), self.pick_student()
        shared = [
            (mark.now, cells[new, cell[1]].now)
            for cells in book.cell_tables()
            for cell, mark in cells.items()
            if cell[0] == old and (new, cell[1]) in cells
        ]
        if old == new or any(None not in pair and pair[0] != pair[1] for pair in shared):
            assert self.ktlab.run(
                "dataset", "merge-students", "g", old, new, status=None
            ).returncode
        elif not shared:
            self.edit("dataset merge-students", old, new)
            book.students.remove(old)
            book.merged = {was: new if now == old else now for was, now in book.merged.items()}
            book.merged[old] = new
            for cells in book.cell_tables():
                for cell in [cell for cell in cells if cell[0] == old]:
                    cells[new, cell[1]] = cells.pop(cell)

    def undo(self):
        if len(self.history) > 1:
            self.edit("dataset undo", "--yes")
            self.book = self.history.pop()[1]

    def forget(self):
        if len(self.forgotten) > 3:
            return
        student = self.pick_student()
        ids = {student} | {old for old, new in self.book.merged.items() if new == student}
        self.edit("dataset forget", student, "--yes")
        self.forgotten |= ids
        for book in [self.book, *(book for _, book in self.history)]:
            book.forget(ids)
        stored = b"".join(path.read_bytes() for path in self.ktlab.folder.glob("workspace.db*"))
        assert not [each for each in ids if NAME_OF[each].encode() in stored]

    def export(self):
        """The export makes the same dataset again, and joins its own without changing a mark."""
        self.run("dataset", "export", "g", "--output", "out.csv", "--force")
        if self.book.rows():
            name = f"copy{self.fresh()}"
            self.run("import", "out.csv", "--name", name, "--db", "copies.db")
            assert self.stored_rows(name, "--db", "copies.db") == self.book.rows()
            preview = self.ktlab.json("import", "out.csv", "--name", "g", "--append", "--preview")
            assert (preview[0]["added"], preview[0]["replaced"]) == (0, 0)

    def stored_rows(self, *dataset):
        return sorted(
            (
                row["student"],
                row["question"],
                row["time"].removesuffix("Z")[:16],
                *(row.get(key, "") for key in ("choice", "points", "maximum")),
                int(row["correct"]),
                row["concepts"],
            )
            for row in self.ktlab.csv("dataset", "export", *dataset)
            if row["correct"] != "NA"
        )

    def step(self):
        moves = {self.new_sheet: 3}
        if self.sheets:
            moves |= {self.corrected_sheet: 10, self.timed_log: 3, self.undo: 7, self.export: 1}
        if self.book.tests and self.book.students:
            moves |= {
                self.correct: 10,
                self.fix_key: 2,
                self.fix_full_marks: 2,
                self.set_concept: 2,
            }
            moves |= {self.rename_concept: 1, self.rename_test: 2, self.redate_test: 2}
            moves |= {self.remove_test: 2, self.merge_students: 2, self.forget: 1}
        (move,) = self.chance.choices(list(moves), list(moves.values()))
        before = copy.deepcopy(self.book)
        move()
        changes = [
            id for (id,) in specimens.sql(self.ktlab.db, "SELECT id FROM changes ORDER BY id")
        ]
        self.history = [entry for entry in self.history if entry[0] in changes]
        if len(changes) > len(self.history):
            self.history.append((changes[-1], before))
        elif move not in (self.undo, self.forget):
            assert self.book.rows() == before.rows(), "a change cannot be undone"
        return move.__name__


@pytest.mark.parametrize("seed", range(GAMES))
def test_the_dataset_agrees_with_the_model_after_every_step(ktlab, seed):
    game, played = Game(ktlab, seed), []
    for _ in range(STEPS_A_GAME):
        played.append(game.step())
        assert game.stored_rows("g") == game.book.rows(), played
    for student in game.book.students:
        listed = ktlab.csv("dataset", "responses", "g", "--student", student)
        assert len(listed) == sum(row[0] == student for row in game.book.rows())
    ktlab("check")
