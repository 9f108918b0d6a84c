import json
import subprocess
import sys
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import colinea
from colinea.data.runtime import Runtime
from colinea.evaluation.advisor import obstacles
from colinea.evaluation.advisor.examples import load_examples
from colinea.evaluation.advisor.features import (
    annotation_features,
    matching_annotations,
    sequence_features,
)
from colinea.evaluation.advisor.model import SHIPPED, load_advisor, shipped_advisor
from colinea.io.annotations import parse_uniprot
from colinea.io.sources import load_records
from proteins import uniprot
from simulate import BASES, family, fasta, random_sequence, true_alignment

HARD = family(6, 150, change=0.75, indel=0.1)


@pytest.fixture(autouse=True)
def without_pytorch(monkeypatch):
    monkeypatch.setattr(obstacles, "find_spec", lambda _: None)


def accuracies(result):
    return {each.method: each.accuracy for each in result.predictions}


def test_the_papers_features():
    records = load_records({"sp|P11111|A_HUMAN": "KKST", "b_human/1-8": "DEFWGAVL", "c": ""})
    entries = parse_uniprot(uniprot("A_HUMAN", "P11111") + uniprot("B_HUMAN", "P2", "2XYZ"), "")
    plain = sequence_features(records, "protein")
    annotated = annotation_features(matching_annotations(records, entries), 2)
    assert len(plain) + len(annotated) + len(["subset", "method"]) == 23
    assert [plain[k] for k in ("polar", "non-polar", "length variance")] == [2 / 12, 4 / 12, 0.1]
    assert (annotated["helix"], annotated["domains"], annotated["shared domains"]) == (0.25, 2, 0.5)
    assert (annotated["shared GO terms"], annotated["shared structures"]) == (1, 0)


@pytest.mark.parametrize("options", [{}, {"letters": BASES}])
def test_a_distant_family_is_predicted_to_be_harder(options):
    near, far = (
        accuracies(colinea.advise(family(6, 150, change=change, indel=change / 8, **options)))
        for change in (0.1, 0.7)
    )
    assert all(1 >= near[method] > max(0.85, far[method] + 0.1) for method in near)


def test_the_cheapest_suitable_method_is_recommended():
    sequences = family(20, 150, change=0.6, indel=0.08)
    strict, lax = (colinea.advise(sequences, tolerance=tolerance) for tolerance in (0, 1))
    assert strict.recommended == next(p.method for p in strict.predictions if p.method != "deep")
    assert lax.recommended == min(lax.predictions, key=lambda each: each.seconds).method
    assert accuracies(colinea.advise(sequences[::-1])) == accuracies(strict)


def test_what_cannot_fit_is_not_recommended(monkeypatch):
    monkeypatch.setattr(obstacles, "fits_in_memory", lambda needed: needed < 1e6)
    result = colinea.advise(family(30, 150, change=0.7), tolerance=0)
    assert "auto would be recommended, but would not fit in memory" in result.warnings
    assert result.recommended not in ("deep", "auto", "accurate")
    monkeypatch.setattr(obstacles, "fits_in_memory", lambda _: False)
    with pytest.raises(colinea.ColineaError, match="none of the model's methods can run"):
        colinea.advise(HARD)


def test_deep_is_offered_for_proteins_and_recommended_only_once_installed(monkeypatch):
    result = colinea.advise(HARD)
    assert (result.predictions[0].method, result.recommended != "deep") == ("deep", True)
    assert 'pip install ".[deep]"' in result.warnings[0]
    assert "deep" not in accuracies(colinea.advise(family(6, 150, change=0.7, letters=BASES)))
    monkeypatch.setattr(obstacles, "_what_deep_lacks", lambda: None)
    assert colinea.advise(HARD).recommended == "deep"


def test_advice_loads_no_pytorch_and_downloads_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    script = "from colinea.cli import main; main(['advise', '-', '--run']); import sys; "
    script += "sys.exit('torch' in sys.modules)"
    result = subprocess.run(
        [sys.executable, "-c", script], input=fasta(HARD), capture_output=True, text=True
    )
    assert (result.returncode, result.stdout.count(">"), list(tmp_path.iterdir())) == (0, 6, [])
    assert "deep would be recommended, but needs" in result.stderr


def test_nearly_identical_genomes_get_a_quick_method():
    result = colinea.advise(family(12, 6000, change=0.005, indel=0.0002, letters=BASES))
    assert result.recommended in ("fast", "auto")
    assert min(accuracies(result).values()) > 0.95


def test_a_family_far_past_the_training_ones_gets_a_warning():
    shipped = shipped_advisor(True)
    model = replace(shipped, largest=np.full_like(shipped.largest, 20))
    assert "at most 20 sequences" in colinea.advise(family(4), model=model).warnings[-1]


def test_the_command_prints_json_or_aligns(tmp_path, colinea_main):
    (path := tmp_path / "in.fa").write_text(fasta(family(5)))
    method = json.loads(colinea_main("advise", path, "--json")[1])["recommended"]
    status, output, messages = colinea_main("advise", path, "--run")
    assert (status, output) == colinea_main("align", path, "-m", method)[:2]
    assert f"Recommended: {method}" in messages


@pytest.fixture
def results(tmp_path):
    for k in range(1, 15):
        rows = fasta(true_alignment(4, 60, k, change=0.05 * k, indel=0.008 * k))
        for folder, text in (("in", rows.replace("-", "")), ("ref", rows)):
            (tmp_path / folder).mkdir(exist_ok=True)
            (tmp_path / folder / f"f{k}.fa").write_text(text)
    colinea.benchmark(tmp_path, ["fast", "F.NJ.P"], tmp_path / "results.sqlite", threads=1)
    return tmp_path / "results.sqlite"


def test_a_model_is_trained_from_results(results, colinea_main):
    model, source = results.with_name("model.json"), results.parent / "in" / "f12.fa"
    assert colinea_main("advise", results, "--train", "-o", model)[0] == 0
    from_file = accuracies(colinea.advise(source, model=model))
    in_memory = accuracies(colinea.advise(source, model=colinea.train_advisor(results)))
    assert from_file == pytest.approx(in_memory, abs=1e-4)
    assert set(from_file) == {"fast", "F.NJ.P"}
    with pytest.raises(colinea.InputError, match="the model is for proteins"):
        colinea.advise(family(3, letters=BASES), model=model)


def test_the_filter_drops_low_accuracies(results):
    accuracy = colinea.read_results(results)["sp"]
    least = np.sort(accuracy.ravel())[3]
    examples = load_examples(colinea.read_results(results), Runtime(), least_accuracy=least)
    assert np.count_nonzero(examples.accuracy >= 0) == (accuracy >= least).sum() < 28
    with pytest.raises(colinea.InputError, match="training needs 10"):
        colinea.train_advisor(results, least_accuracy=1)


def test_a_method_may_have_run_on_a_sample(results):
    colinea.benchmark(results.parent, ["amps"], results, sample=3, threads=1)
    with pytest.raises(colinea.InputError, match="score amps on 3 unrelated families"):
        colinea.train_advisor(results)
    colinea.benchmark(results.parent, ["amps"], results, sample=10, threads=1)
    predictions = colinea.advise(family(4), model=colinea.train_advisor(results)).predictions
    assert [0.8 < each.accuracy <= 1 and each.seconds > 0 for each in predictions] == [True] * 3


def test_a_model_that_uses_annotations_needs_them(tmp_path):
    shipped = shipped_advisor(True)
    model = replace(shipped, feature_names=["domains", *shipped.feature_names[1:]])
    (path := tmp_path / "entries.dat").write_text(uniprot("SEQ1", "P11111"))
    assert colinea.advise(family(4), model=model, annotations=path).features["domains"] == 0.5
    with pytest.raises(colinea.OptionError, match="give annotations"):
        colinea.advise(family(4), model=model)
    assert "uses no annotations" in colinea.advise(family(4), annotations=path).warnings[0]


@pytest.mark.parametrize("change", [{"version": 2}, {"support": [[1]]}, {"biases": None}])
def test_a_damaged_model_is_refused(tmp_path, change):
    shipped_advisor(True).save(path := tmp_path / "model.json")
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(colinea.InputError, match="is not an advisor's model of version 1"):
        load_advisor(path)


JSON = st.recursive(
    st.none() | st.floats() | st.integers(-(10**400), 10**400) | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=1), inner),
    max_leaves=4,
)


@settings(max_examples=60)
@given(st.data(), JSON, st.booleans())
def test_a_changed_model_gives_advice_or_a_clear_error(tmp_path, data, value, is_inside):
    fields = json.loads((SHIPPED / "nucleotide.json").read_text())
    place, key = fields, data.draw(st.sampled_from(list(fields)))
    while is_inside and isinstance(place[key], list):
        place, key = place[key], 0
    place[key] = value
    (path := tmp_path / "model.json").write_text(json.dumps(fields))
    with suppress(colinea.ColineaError):
        result = colinea.advise(["ACGTACGT", "ACGACGT"], model=path)
        assert all(0 <= each.accuracy <= 1 for each in result.predictions)
        json.dumps(result.as_dict(), allow_nan=False)


@pytest.mark.parametrize(
    "sequences", [["M", "K"], ["", "MKV", "MKVL"], ["X" * 50, "*"], ["A", "N"]]
)
def test_odd_families_get_advice(sequences):
    json.dumps(colinea.advise(sequences).as_dict(), allow_nan=False)


def test_one_distinct_sequence_needs_no_advice():
    with pytest.raises(colinea.InputError, match="any method will do"):
        colinea.advise(["MKVL", "mkvl", ""])


def test_unrelated_sequences_are_said_to_look_so(tmp_path, colinea_main):
    (path := tmp_path / "in.fa").write_text(fasta(random_sequence(120, k) for k in range(8)))
    status, output, messages = colinea_main("advise", path)
    assert (status, b"look unrelated" in output, "looks unrelated" in messages) == (0, True, True)
    assert colinea.advise(path).unrelated
    assert not colinea.advise(family(8, 120, change=0.45)).unrelated
