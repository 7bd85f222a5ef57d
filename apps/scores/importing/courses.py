"""Which stored course each course of a file is: by its code, else by its name."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Mapping

import pandas as pd
from django.db.models import Exists, OuterRef, Subquery

from apps.scores.importing.wording import finding, listed
from apps.scores.models import Course
from eduanalytics.engines.sheets import Finding

_MOST_OF_A_CODE = 30


def _key(name: str) -> str:
    """Width and spacing never tell courses apart. Case can: P 100 and p 100 may be two."""
    return "".join(unicodedata.normalize("NFKC", name).split())


def listed_courses(attempts: pd.DataFrame) -> pd.DataFrame:
    """The name, code and credits of each course in a reading, by its label."""
    fields = ["course_name", "course_code", "credits"]
    return attempts.groupby("course", observed=True)[fields].last()


def current_id(course: Course) -> int | None:
    return course.merged_into_id or course.pk


def inherit_credits() -> None:
    """A course with no credits of its own takes those of a course that was merged into it."""
    aliases = Course.objects.filter(merged_into=OuterRef("pk")).exclude(credits=None)
    latest = aliases.order_by("-pk").values("credits")[:1]
    Course.objects.filter(Exists(aliases), credits=None).update(credits=Subquery(latest))


class CourseMatch:
    """`courses` has one for each label, unsaved if it is new; nothing is written until `save`.

    A name that fits several courses is in `choices` instead, unless `chosen` gives its code.
    """

    def __init__(self, in_file: pd.DataFrame, chosen: Mapping[str, str]) -> None:
        self.courses: dict[str, Course] = {}
        self.choices: dict[str, list[str]] = {}
        self.findings: list[Finding] = []
        self._noted: Counter[str] = Counter()
        self._completed: list[Course] = []
        self._by_code: dict[str, Course] = {}
        self._by_name: dict[str, list[Course]] = defaultdict(list)
        for course in Course.objects.all():
            self._index(course)
        self._stored_spellings = {key.casefold(): its[0].name for key, its in self._by_name.items()}
        rows = list(in_file[["course_name", "course_code"]].itertuples())
        codes_in_file = Counter(_key(name) for _, name, code in rows if code)
        for label, name, code in rows:
            if code:
                self.courses[label] = self._coded(name, code, codes_in_file[_key(name)] == 1)
        for label, name, code in rows:
            if not code and (named := self._named(name, chosen.get(name))):
                self.courses[label] = named

    @property
    def new(self) -> list[Course]:
        return list({id(c): c for c in self.courses.values() if c.pk is None}.values())

    def save(self) -> list[int]:
        """Store the new courses, and return their ids."""
        Course.objects.bulk_update(self._completed, ["code", "name"], batch_size=200)
        return [course.pk for course in Course.objects.bulk_create(self.new, batch_size=2000)]

    def _index(self, course: Course) -> Course:
        self._by_name[_key(course.name)].append(course)
        self._by_code[course.code] = course
        return course

    def _note(self, kind: str, **params: str) -> None:
        self._noted[kind] += 1
        if self._noted[kind] <= _MOST_OF_A_CODE:
            self.findings.append(finding(kind, **params))

    def _coded(self, name: str, code: str, only_code: bool) -> Course:
        namesakes = self._by_name[_key(name)]
        if known := self._by_code.get(code):
            if known.name == code != name:  # Earlier files gave the code alone.
                known.name = name
                self._completed.append(known)
            elif name != code and current_id(known) not in map(current_id, namesakes):
                self._note("renamed_course", code=code, known=known.name, course=name)
            return known
        if only_code and len(namesakes) == 1 and not namesakes[0].code:
            namesakes[0].code = code  # Earlier files gave the name alone.
            self._completed.append(namesakes[0])
            return namesakes[0]
        if on_record := [course.code or "–" for course in namesakes if course.pk]:
            self._note("second_code", course=name, codes=listed([*on_record, code]))
        return self._index(Course(name=name, code=code))

    def _named(self, name: str, chosen: str | None) -> Course | None:
        namesakes = self._by_name[_key(name)]
        if not namesakes:
            if known := self._stored_spellings.get(_key(name).casefold()):
                self._note("similar_course", course=name, known=known)
            return self._index(Course(name=name))
        if len({current_id(course) or course.code for course in namesakes}) == 1:
            return min(namesakes, key=lambda course: course.merged_into_id is not None)
        self.choices[name] = codes = sorted({course.code for course in namesakes})
        if meant := next((course for course in namesakes if course.code == chosen), None):
            return meant
        self._note("ambiguous_course", course=name, codes=listed(code or "–" for code in codes))
        return None
