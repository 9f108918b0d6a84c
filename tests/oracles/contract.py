"""What makes an alignment of some records sound, however good it is."""


def assert_sound(alignment, records):
    assert alignment.names == [name for name, _ in records]
    assert [row.replace("-", "") for row in alignment.rows] == [text for _, text in records]
    assert {len(row) for row in alignment.rows} == {alignment.width}
    assert without_empty_columns(alignment.rows) == alignment.rows


def without_empty_columns(rows):
    columns = [column for column in zip(*rows, strict=True) if set(column) != {"-"}]
    return ["".join(row) for row in zip(*columns, strict=True)] or [""] * len(rows)
