import json
from dataclasses import replace

import numpy as np
import pytest

import colinea
from colinea.evaluation.advisor import advice
from colinea.evaluation.advisor.features import (
    annotation_features,
    matching_annotations,
    sequence_features,
)
from colinea.evaluation.advisor.model import load_advisor, shipped_advisor
from colinea.io.annotations import parse_uniprot
from colinea.io.sources import load_records
from proteins import uniprot
from simulate import BASES, family, fasta, true_alignment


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
    assert strict.recommended == strict.predictions[0].method
    assert lax.recommended == min(lax.predictions, key=lambda each: each.seconds).method
    assert accuracies(colinea.advise(sequences[::-1])) == accuracies(strict)


def test_what_cannot_fit_is_not_recommended(monkeypatch):
    sequences = family(400, 60)
    monkeypatch.setattr(advice, "usable_memory", lambda: 1e8)
    result = colinea.advise(sequences, tolerance=1)
    assert not next(each for each in result.predictions if each.method == "F.NJ.C").suitable
    assert ["rough" in result.warnings[0], "F.NJ.C" in result.warnings[1]] == [True, True]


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
    advisor = colinea.train_advisor(results, least_accuracy=least)
    assert np.count_nonzero(advisor.regression.coefficients) == (accuracy >= least).sum() < 28
    with pytest.raises(colinea.InputError, match="training needs 10"):
        colinea.train_advisor(results, least_accuracy=1)


def test_a_model_that_uses_annotations_needs_them(tmp_path):
    shipped = shipped_advisor(True)
    model = replace(shipped, feature_names=["domains", *shipped.feature_names[1:]])
    (path := tmp_path / "entries.dat").write_text(uniprot("SEQ1", "P11111"))
    assert colinea.advise(family(4), model=model, annotations=path).features["domains"] == 0.5
    with pytest.raises(colinea.OptionError, match="give annotations"):
        colinea.advise(family(4), model=model)
    assert "uses no annotations" in colinea.advise(family(4), annotations=path).warnings[0]


@pytest.mark.parametrize("change", [{"version": 2}, {"support": [[1]]}, {"bias": None}])
def test_a_damaged_model_is_refused(tmp_path, change):
    shipped_advisor(True).save(path := tmp_path / "model.json")
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(colinea.InputError, match="is not an advisor's model of version 1"):
        load_advisor(path)


def test_one_distinct_sequence_needs_no_advice():
    with pytest.raises(colinea.InputError, match="any method will do"):
        colinea.advise(["MKVL", "mkvl", ""])
