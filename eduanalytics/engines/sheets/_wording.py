"""Every finding's code, gravity and English wording.

A `bad_row` is an error that becomes a warning when the user asks for bad rows to be left out.
"""

from typing import Literal

from eduanalytics.engines import gettext_noop

_ERRORS = {
    "no_student_column": gettext_noop(
        "No column of student numbers was found. Choose the header row and the column that "
        "holds them."
    ),
    "no_course_grade": gettext_noop(
        "No course grade was found, only columns such as attendance, points or parts of a "
        "grade: %(columns)s. Export the course totals, or choose the column that holds them."
    ),
    "no_grades": gettext_noop("The file has no grades."),
    "no_course_column": gettext_noop(
        "No column of courses was found. Choose it, or choose another layout."
    ),
    "course_needed": gettext_noop(
        "The sheet holds one course and does not name it. Enter the course's name, or choose "
        "the column that holds it."
    ),
    "several_grades": gettext_noop(
        "Several columns could be the grade: %(columns)s. Choose one and ignore the others."
    ),
    "unnamed_column": gettext_noop(
        "This column holds grades but has no heading. Give it one or ignore it, and check "
        "that the row has not shifted."
    ),
    "small_scale": gettext_noop(
        "No value in “%(column)s” is above %(highest)s, so these look like grade points, "
        "fractions or counts, not scores out of 100. Enter the column's full marks, or ignore"
        " it."
    ),
    "missing_column": gettext_noop(
        "The column “%(column)s” was chosen, but this file has none of that name. Choose the "
        "columns again."
    ),
    "missing_sheet": gettext_noop(
        "The sheet “%(name)s” was chosen, but this file has none of that name."
    ),
    "scientific_student": gettext_noop(
        "Student numbers such as %(text)s have lost digits to scientific notation. Export the"
        " file again with that column as text."
    ),
    "no_students": gettext_noop("The file lists no students."),
    "no_name_column": gettext_noop("No column of names was found."),
    "no_indicators": gettext_noop(
        "No table of indicators was found. It needs a header, columns of numbers and a column"
        " with the verdict."
    ),
    "one_verdict": gettext_noop(
        "Every row has the verdict “%(verdict)s”. At least two different verdicts are needed."
    ),
    "thresholds_needed": gettext_noop(
        "The verdict “%(column)s” is a number with many values. Set the thresholds that cut "
        "it into classes, or choose another column."
    ),
    "verdicts_all_differ": gettext_noop(
        "Nearly every row of “%(column)s” is different, so it cannot be the verdict. Choose "
        "the verdict's column."
    ),
    "zero_weights": gettext_noop("The sources of “%(column)s” all have the weight 0."),
    "transposed": gettext_noop(
        "Students seem to run across this sheet, and courses down it. Copy it and paste it "
        "transposed, so that each row is a student."
    ),
    "names_for_numbers": gettext_noop(
        "“%(column)s” holds names or words, not student numbers. Choose the column of student "
        "numbers, or choose this one to use it as it is."
    ),
    "row_numbers": gettext_noop(
        "“%(column)s” seems to number the rows, not the students. Choose the column of student "
        "numbers."
    ),
    "rows_above_header": gettext_noop(
        "There are students above the header, perhaps after sorting. Move the header to the top, "
        "or choose the header row to skip them."
    ),
    "new_headings": gettext_noop(
        "This row seems to name other courses for the students below it. Repeat the whole header "
        "here, or delete the row."
    ),
    "large_scale": gettext_noop(
        "Many values in “%(column)s” are above 100, up to %(highest)s. Enter the column's full "
        "marks, or ignore it."
    ),
    "all_zero": gettext_noop(
        "Every value in “%(column)s” is 0. If it holds formulas, open the file and save it again;"
        " otherwise ignore the column, or enter its full marks to confirm it."
    ),
}
_BAD_ROWS = {
    "unordered_terms": gettext_noop(
        "A course was taken in several terms whose order is unknown: %(terms)s. Put the terms"
        " in order."
    ),
    "cut_short": gettext_noop("The last row stops early: the file may be truncated."),
    "missing_student": gettext_noop("This row has no student number."),
    "bad_student": gettext_noop("“%(text)s” does not look like a student number."),
    "missing_course": gettext_noop("This grade has no course."),
    "unknown_word": gettext_noop(
        "“%(text)s” is not a known grade. Say what it means, or correct the cell."
    ),
    "out_of_range": gettext_noop("The score %(text)s is below 0 or above %(full)s."),
    "date_as_grade": gettext_noop(
        "“%(text)s” is a date or a time, not a grade. The spreadsheet may have converted what"
        " was typed."
    ),
    "fraction_or_retake": gettext_noop(
        "“%(text)s” could be a score out of a maximum, or two attempts. Write the score alone."
    ),
    "unclear_voiding": gettext_noop(
        "“%(text)s” does not say whether the grade is voided. Write yes or no."
    ),
    "conflict": gettext_noop(
        "Student %(student)s has conflicting results in %(course)s, %(first)s and %(second)s,"
        " with nothing to say which came first."
    ),
    "roster_conflict": gettext_noop(
        "Student number %(student)s is listed again with different details."
    ),
    "blank_value": gettext_noop(
        "“%(column)s” is blank in this row. Fill it in, or leave out the row or the column."
    ),
    "not_a_number": gettext_noop(
        "“%(text)s” is not a number. Correct the cell, or say what it is worth."
    ),
    "ambiguous_number": gettext_noop(
        "In “%(text)s” the comma could mark thousands or decimals. Write the number without it."
    ),
    "shifted_row": gettext_noop(
        "This row has more cells than the header, so its values may have shifted. Put text that "
        "holds a separator in quotation marks."
    ),
    "failed_formula": gettext_noop(
        "“%(text)s” is a formula that failed or was never calculated. Correct the cell, or open "
        "the file and save it again."
    ),
    "mixed_percentages": gettext_noop(
        "“%(text)s” stands among percentages. Write the whole column in one way."
    ),
}
_WARNINGS = {
    "left_out": gettext_noop("Rows or cells with errors were left out, as asked: %(count)s."),
    "doubtful_columns": gettext_noop(
        "These columns were not read as courses: %(columns)s. If one is a course, choose it "
        "as a grade."
    ),
    "low_scores": gettext_noop(
        "No value in “%(column)s” is above %(highest)s. Check that it holds scores out of 100."
    ),
    "tiny_score": gettext_noop(
        "The score %(text)s is below 1. If the cell is formatted as a percentage, type the "
        "score as a plain number."
    ),
    "unread_note": gettext_noop(
        "The note “%(text)s” was not applied to any grade. Check the grades in its row."
    ),
    "unknown_kind": gettext_noop(
        "“%(text)s” is not a known kind of exam, and was read as a regular one."
    ),
    "unknown_status": gettext_noop("“%(text)s” is not a known student status, and was left blank."),
    "no_total": gettext_noop(
        "These rows hold parts of a grade, and the student has no total for the course."
    ),
    "numbers_below": gettext_noop(
        "A row below the table holds numbers but no student number, and was skipped."
    ),
    "shared_name": gettext_noop(
        "%(course)s has several course codes: %(codes)s. They are kept as separate courses."
    ),
    "shared_code": gettext_noop(
        "The course code %(course_code)s has several names: %(names)s. They are read as one course."
    ),
    "several_names": gettext_noop(
        "Student number %(student)s appears with different names: %(names)s."
    ),
    "lost_zeros": gettext_noop(
        "Student numbers %(first)s and %(second)s differ only in leading zeros, and are read "
        "as two students."
    ),
    "course_unused": gettext_noop(
        "The file names its own courses, so the name “%(course)s” was not used."
    ),
    "sheet_left_out": gettext_noop(
        "The sheet “%(name)s” was not read, because it is hidden or was not chosen."
    ),
    "sheet_unreadable": gettext_noop(
        "The sheet “%(name)s” holds numbers, but its columns were not recognised, so it was "
        "skipped."
    ),
    "table_skipped": gettext_noop("This table has no course grade, and was skipped."),
    "missing_name": gettext_noop("This student has no name."),
    "constant_column": gettext_noop(
        "“%(column)s” is the same in every row, so it cannot tell the verdicts apart."
    ),
    "lone_verdict": gettext_noop(
        "Only one row has the verdict “%(verdict)s”. Check its spelling; one row is too few "
        "to learn from."
    ),
    "text_columns": gettext_noop(
        "These columns hold no numbers and are not read as indicators: %(columns)s."
    ),
    "equal_weights": gettext_noop(
        "The sources of “%(column)s” have no stated weights, so they count equally."
    ),
    "outlier": gettext_noop(
        "%(text)s is far from the other values of its column. Check it for a slip."
    ),
    "sheet_differs": gettext_noop(
        "The table on the sheet “%(name)s” has other columns than the first, and was skipped."
    ),
    "spare_total": gettext_noop(
        "Each column was read as a course, and “%(column)s” was not read. If they are parts of "
        "one course's grade, choose the one-course layout."
    ),
    "many_zeros": gettext_noop(
        "Over a third of “%(column)s” is 0, and was read as scores. If 0 stands for no result, "
        "say so."
    ),
    "extra_separator": gettext_noop(
        "This row has more separators than the header. Check that its values have not shifted."
    ),
    "hidden_rows": gettext_noop(
        "Hidden or filtered rows were read too. Delete them if they should not count."
    ),
    "similar_courses": gettext_noop(
        "These names differ only in upper and lower case, and are kept as separate courses: "
        "%(names)s."
    ),
}
_NOTES = {
    "sheet_skipped": gettext_noop("The sheet “%(name)s” has no table to read, and was skipped."),
    "ignored_columns": gettext_noop("Columns that were not read: %(columns)s."),
    "scaled": gettext_noop("“%(column)s” is out of %(full)s, and was scaled to 100."),
    "title_rows": gettext_noop("Rows above the header were skipped."),
    "repeated_headers": gettext_noop("A repeated header was skipped."),
    "other_rows": gettext_noop("Totals, notes and other rows that are not records were skipped."),
    "test_students": gettext_noop("The learning platform's test student was skipped."),
    "components": gettext_noop("Parts of a grade were skipped; only the course total is read."),
    "duplicates": gettext_noop("Exact duplicates were skipped."),
    "voided": gettext_noop("Voided grades are kept, but do not count in analysis."),
}

_Gravity = Literal["error", "bad_row", "warning", "info"]
_BY_GRAVITY: dict[_Gravity, dict[str, str]] = {
    "error": _ERRORS,
    "bad_row": _BAD_ROWS,
    "warning": _WARNINGS,
    "info": _NOTES,
}
WORDING = {
    code: (gravity, template)
    for gravity, group in _BY_GRAVITY.items()
    for code, template in group.items()
}
