"""Rooms, records and Mind Palace databases for tests."""

import json
import sqlite3

from ragnav_lsp import Navigator

FERRY = {
    "tickets/__init__.py": '"""Sells and checks tickets. Nothing else."""\n',
    "tickets/fares.py": (
        "class Fare:\n"
        '    """What one crossing costs. In cents."""\n\n'
        "    def price(\n        self,\n        deck: str,\n    ) -> int:\n"
        "        return 1\n\n\n"
        "PEAK = 2\n"
    ),
    "harbour/tide table.py": "def high_water(day): ...\n",
}


def room(name, summary="", *entry_points):
    fields = {"name": name, "summary": summary, "entryPoints": entry_points}
    return {f".palace/rooms/{name}.jsonc": json.dumps(fields, indent=2)}


def record(name, text, **fields):
    lines = "".join(f"{k}: {v}\n" for k, v in ({"status": "approved"} | fields).items())
    return {f".palace/records/{name}.md": f"---\n{lines}---\n\n{text}\n"}


def memory(root, version=9):
    """An open connection to a new database, with the columns that its schema version has."""
    (root / ".palace").mkdir(exist_ok=True)
    connection = sqlite3.connect(root / ".palace/memory.db", isolation_level=None)
    common = "id TEXT, content TEXT, scope TEXT DEFAULT 'palace', scope_path TEXT, created_at TEXT"
    common += ", authority TEXT DEFAULT 'approved'" * (version >= 4)
    status = ", status TEXT DEFAULT 'active'"
    connection.executescript(f"""
        PRAGMA journal_mode = WAL;
        CREATE TABLE schema_version AS SELECT {version} AS version;
        CREATE TABLE learnings ({common}, confidence REAL, use_count INT {status * (version >= 2)});
    """)
    if version >= 1:
        connection.execute(f"CREATE TABLE decisions ({common}, rationale TEXT {status})")
    return connection


def insert(connection, table, **row):
    marks = ", ".join("?" * len(row))
    connection.execute(f"INSERT INTO {table} ({', '.join(row)}) VALUES ({marks})", [*row.values()])


def v1(root, intent, **arguments):
    with Navigator(root) as navigator:
        return navigator.route(intent, rule="v1.0", **arguments)


def stops(root, intent, **arguments):
    return [node.id for node in v1(root, intent, **arguments).nodes]


def problems(root):
    return [f"{p.file}:{p.line}: {p.message}" for p in v1(root, "x").problems]
