"""Seeded cases for the tests that damage files and replies. PROCURE_FUZZ=100 makes a hundred times as many."""

import os
import random
import sqlite3
from contextlib import closing, suppress

from tests.fuzz.mutations import mutated

_CELLS = (None, -1, 2**62, 1e300, "", "x", "null", "[]", "{}", b"\xff", "[" * 5000)


def cases(name, count):
    for number in range(count * int(os.environ.get("PROCURE_FUZZ", 1))):
        print(name, number)  # noqa: T201 - pytest shows it for a case that fails
        yield random.Random(f"{name} {number}")


def with_a_byte_changed(data, rng):
    """Seldom in the empty space of a database's pages."""
    position = next((n for n in rng.choices(range(len(data)), k=30) if data[n]), 0)
    return data[:position] + bytes([data[position] ^ rng.randrange(1, 256)]) + data[position + 1 :]


def damage_database(path, rng):
    """As a disk would, or someone with a database tool."""
    if (way := rng.random()) < 0.5:
        data = path.read_bytes()
        path.write_bytes(with_a_byte_changed(data, rng) if way < 0.45 else data[: rng.randrange(len(data))])
        return
    with closing(sqlite3.connect(path)) as database, database, suppress(sqlite3.IntegrityError):
        (table,) = rng.choice(database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall())
        cursor = database.execute(f"SELECT rowid, * FROM {table}")
        column = rng.randrange(1, len(cursor.description))
        name, rows = cursor.description[column][0], cursor.fetchall()
        for row in rng.sample(rows, min(1, len(rows))):
            value = rng.choice(_CELLS)
            if str(row[column]).startswith("{") and rng.random() < 0.8:
                value = mutated(".json", row[column].encode(), rng).decode(errors="replace")
            database.execute(f"UPDATE {table} SET {name} = ? WHERE rowid = ?", (value, row[0]))
