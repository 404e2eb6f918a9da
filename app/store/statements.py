"""The SQL that is the same on SQLite and on PostgreSQL, but for the name of its table."""

LARGE = 8_000
"""A row of more bytes than this, such as a photograph, is fetched alone and not in a page."""


def select_page(table: str) -> str:
    """Selects rows with each large state left empty. Neither database then reads that state."""
    state = f"CASE WHEN length(state) <= {LARGE} THEN state ELSE '' END AS state"
    return f"SELECT originator_id, originator_version, topic, {state} FROM {table}"


def select_last_rows(table: str, mark: str) -> str:
    """Selects the last rows of two streams. The second's state is left empty if it is large."""
    last = f"WHERE originator_id = {mark} ORDER BY originator_version DESC LIMIT 1"
    return (
        f"SELECT * FROM (SELECT * FROM {table} {last}) AS one"
        f" UNION ALL SELECT * FROM ({select_page(table)} {last}) AS other"
    )


def select_streams(table: str) -> str:
    """Steps through the index from each stream to the next, where DISTINCT would read every row."""
    return f"""
        WITH RECURSIVE streams (name) AS (
            SELECT min(originator_id) FROM {table}
            UNION
            SELECT (SELECT min(originator_id) FROM {table} WHERE originator_id > name) FROM streams
        )
        SELECT name FROM streams WHERE name IS NOT NULL
    """
