from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from unittest.mock import Mock

import pytest

import colinea
from colinea.methods import strategy
from simulate import BASES, family, true_alignment

SEQUENCES = [*family(5, 50, change=0.55, indel=0.08), ""]

pytestmark = [
    pytest.mark.filterwarnings("ignore::colinea.ColineaWarning"),
    pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning"),
]


@pytest.mark.parametrize("sequences", [SEQUENCES, family(3, 40, change=0.4, letters=BASES)])
def test_each_strategy_gives_what_it_gives_alone(sequences):
    alignments = colinea.explore(sequences, threads=1, gap_open=7).alignments
    assert len(alignments) == 80
    assert len({tuple(each.rows) for each in alignments.values()}) > 1
    for name, alignment in alignments.items():
        assert alignment == colinea.align(sequences, name, gap_open=7), name


def test_shared_pieces_are_computed_once(monkeypatch):
    names = ("compute_posteriors", "extend_library")
    spies = [Mock(wraps=getattr(strategy, name)) for name in names]
    for name, spy in zip(names, spies, strict=True):
        monkeypatch.setattr(strategy, name, spy)
    monkeypatch.setattr(
        strategy.similarity,
        "percent_identity",
        full := Mock(wraps=strategy.similarity.percent_identity),
    )
    colinea.explore(SEQUENCES, threads=1)
    assert [spy.call_count for spy in (*spies, full)] == [1, 1, 1]


def test_where_it_runs_changes_nothing(monkeypatch):
    monkeypatch.setattr("colinea.batch.explore._LEAST_WORK_FOR_PROCESSES", 0)
    expected = colinea.explore(SEQUENCES, "[FK].*", threads=1)
    assert colinea.explore(SEQUENCES, "[FK].*", threads=2) == expected
    for kind in (ThreadPoolExecutor, ProcessPoolExecutor):
        with kind(2) as pool:
            assert colinea.explore(SEQUENCES, "[FK].*", executor=pool) == expected


def test_the_ranking_puts_better_alignments_first():
    truth = true_alignment(6, 100, change=0.55, indel=0.06)
    result = colinea.explore(truth, "*.P *.C")
    assert list(result.agreement) == list(result.alignments)
    assert list(result.agreement.values()) == sorted(result.agreement.values(), reverse=True)
    scores = [colinea.score(each, truth).sp for each in result.alignments.values()]
    assert scores[0] > sum(scores) / len(scores)


def test_patterns_choose_strategies():
    chosen = colinea.explore(["MKV"], ["f.nj.c*, K.SLMIN.P", "F.NJ.C"]).alignments
    assert list(chosen) == ["F.NJ.C", "F.NJ.CI", "K.SLMIN.P"]
    with pytest.raises(colinea.OptionError, match=r"no strategy matches 'F\.NJ'"):
        colinea.explore(SEQUENCES, "F.NJ")
    with pytest.raises(colinea.OptionError, match="name sets its similarity"):
        colinea.explore(SEQUENCES, similarity="LCS")
