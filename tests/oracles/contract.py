"""What makes an alignment of some records sound, however good it is."""


def assert_sound(alignment, records, has_codons=False):
    assert alignment.names == [name for name, _ in records]
    assert [row.replace("-", "") for row in alignment.rows] == [text for _, text in records]
    assert {len(row) for row in alignment.rows} == {alignment.width}
    # A column may be empty only to keep the frame, within a codon that is not.
    step = 3 if has_codons else 1
    assert len(set((alignment.layout.columns // step).tolist())) == -(-alignment.width // step)


def without_empty_columns(rows):
    columns = [column for column in zip(*rows, strict=True) if set(column) != {"-"}]
    return ["".join(row) for row in zip(*columns, strict=True)] or [""] * len(rows)
