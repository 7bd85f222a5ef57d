"""Writing millions of rows in short transactions, and without model instances."""

import time
from io import StringIO

import pandas as pd
from django.db import connection, models

from apps.jobs.lease import Lease
from eduanalytics.engines import Progress

_BATCH = 50_000
# SQLite has no queue for its one write lock: a waiting writer, such as a sign-in, tries again
# every 0.1 s, and would never find it free.
_TURN_FOR_OTHERS = 0.11


def give_way() -> None:
    """Call between the transactions of a long run of writes."""
    if connection.vendor == "sqlite":
        time.sleep(_TURN_FOR_OTHERS)


def insert_rows(
    lease: Lease, model: type[models.Model], rows: pd.DataFrame, progress: Progress
) -> None:
    """The frame's columns are the table's. NaN is stored as NULL."""
    table = connection.ops.quote_name(model._meta.db_table)
    target = f"{table} ({', '.join(map(connection.ops.quote_name, rows.columns))})"
    for start in range(0, len(rows), _BATCH):
        if start:
            give_way()
        part = rows.iloc[start : start + _BATCH]
        if connection.vendor == "postgresql":
            _copy(lease, target, part)
        else:
            values = list(zip(*(part[column].tolist() for column in part), strict=True))
            marks = ", ".join(["%s"] * len(part.columns))
            with lease.batch(), connection.cursor() as cursor:
                cursor.executemany(f"INSERT INTO {target} VALUES ({marks})", values)
        progress((start + len(part)) / len(rows))


def _copy(lease: Lease, target: str, rows: pd.DataFrame) -> None:
    text = StringIO(rows.to_csv(header=False, index=False, lineterminator="\r\n"))
    never_null = map(connection.ops.quote_name, rows.select_dtypes(exclude="float").columns)
    statement = f"COPY {target} FROM STDIN (FORMAT csv, FORCE_NOT_NULL ({', '.join(never_null)}))"
    with lease.batch(), connection.cursor() as cursor, connection.wrap_database_errors:
        cursor.copy_expert(statement, text)


def delete_rows(model: type[models.Model], upload_id: int) -> None:
    """An upload's rows of one table. The ORM would first load each, to look for dependents."""
    table = connection.ops.quote_name(model._meta.db_table)
    with connection.cursor() as cursor:
        cursor.execute(f"DELETE FROM {table} WHERE upload_id = %s", [upload_id])
