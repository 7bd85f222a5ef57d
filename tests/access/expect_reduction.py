from apps.reduction.services import add_comment
from tests.access.expectations import STAFF, Open
from tests.apps.reduction.tables import SEARCH_ONLY, make_run, make_table, planted_file

OWN = STAFF | {"supervisor"}
ANY_DEPARTMENT = OWN | {"outsider"}
REVIEWERS = frozenset({"admin", "supervisor"})


def expectations(people, dataset):
    post, both = ("post",), ("get", "post")
    made = make_table(people.supervisor, planted_file(10))
    reduced = make_run(people.supervisor, made, SEARCH_ONLY)
    comment = {"pk": add_comment(people.supervisor, reduced, "Noted.").pk}
    table, run = {"pk": made.pk}, {"pk": reduced.pk}
    return {
        "reduction:tables": Open(ANY_DEPARTMENT),
        "reduction:runs": Open(ANY_DEPARTMENT),
        "reduction:upload": Open(ANY_DEPARTMENT, methods=both),
        "reduction:pool": Open(ANY_DEPARTMENT, methods=both),
        "reduction:template": Open(ANY_DEPARTMENT),
        "reduction:sources-template": Open(ANY_DEPARTMENT),
        "reduction:table": Open(OWN, table),
        "reduction:findings": Open(OWN, table),
        "reduction:read": Open(OWN, table, post),
        "reduction:order": Open(OWN, table, post),
        "reduction:rename": Open(OWN, table, post),
        "reduction:delete-table": Open(OWN, table, post),
        "reduction:start": Open(OWN, table, post),
        "reduction:run": Open(OWN, run, both),
        "reduction:report": Open(OWN, run),
        "reduction:workbook": Open(OWN, run),
        "reduction:compare": Open(OWN, run),
        "reduction:review": Open(REVIEWERS, run, post),
        "reduction:delete-run": Open(OWN, run, post),
        "reduction:delete-comment": Open(frozenset({"supervisor"}), comment, post),
        "api:indicator-table-list": Open(ANY_DEPARTMENT, methods=both),
        "api:indicator-table-pool": Open(ANY_DEPARTMENT, methods=post),
        "api:indicator-table-detail": Open(OWN, table, ("get", "patch", "delete")),
        "api:indicator-table-preview": Open(OWN, table),
        "api:indicator-table-revise": Open(OWN, table, post),
        "api:indicator-table-cancel": Open(OWN, table, post),
        "api:reduction-list": Open(ANY_DEPARTMENT, methods=both),
        "api:reduction-detail": Open(OWN, run, ("get", "delete")),
        "api:reduction-cancel": Open(OWN, run, post),
        "api:reduction-report": Open(OWN, run),
        "api:reduction-workbook": Open(OWN, run),
        "api:reduction-comments": Open(OWN, run, both),
        "api:reduction-review": Open(REVIEWERS, run, ("post", "delete")),
    }
