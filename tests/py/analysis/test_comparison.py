import numpy as np
import pytest

import leverline as ll
from leverline.seeded import Stream
from support import DATASETS


def grouped(n=90):
    generator = np.random.default_rng(0)
    x, g = generator.normal(size=n), np.array(["a", "b", "c"] * (n // 3))
    return {"x": x, "g": g, "y": 2 * x + (g == "b") + generator.normal(size=n)}


def test_both_ways_uses_the_fits_own_method():
    table = ll.read_table(DATASETS / "hills.csv")
    both = ll.fit("time ~ dist", table, method="quantile", tau=0.8).both_ways([7, 11])
    alone = ll.fit("time ~ dist", table, method="quantile", tau=0.8, exclude=[7, 11])
    assert both.effects.estimate_without == pytest.approx(list(alone.coefficients.values()))
    assert (both.n, both.n_without) == (35, 33) and "R²" not in repr(both)


@pytest.mark.parametrize(("level", "lost"), [("c", ["gc"]), ("a", ["(Intercept)", "gb", "gc"])])
def test_without_a_whole_level_only_coefficients_that_keep_their_meaning_are_compared(level, lost):
    fit, rule = ll.fit("y ~ x + g", grouped()), f"g == '{level}'"
    cleaned = ll.fit("y ~ x + g", grouped(), exclude=rule)
    for both in (fit.both_ways(rule), fit.both_ways(cleaned)):
        assert np.array(both.names)[np.isnan(both.effects.estimate_without)].tolist() == lost
        assert both.effects.estimate_without[1] == pytest.approx(cleaned.coefficients["x"])


def test_filtering_on_the_response_is_called_out():
    fit = ll.fit("y ~ x", grouped())
    assert "filters on the response" in fit.both_ways("y > 2").notes[0]
    assert not fit.both_ways("x > 1").notes


def test_one_split_by_hand_the_rule_sees_only_the_training_rows():
    data = grouped()
    held = np.argsort(Stream(5).uniform(90))[:18]
    x, y = np.delete(data["x"], held), np.delete(data["y"], held)
    kept = ll.fit(x[:, None], y).influence().cooks_distance <= 4 / 72
    misses = [
        data["y"][held] - np.polyval(np.polyfit(x[k], y[k], 1), data["x"][held]) for k in (slice(None), kept)
    ]
    found = ll.fit("y ~ x", data).holdout({"cook_per_n": 4}, repeats=1, seed=5)
    rmse, mae = found.scores
    assert [rmse.before, rmse.after] == pytest.approx(np.sqrt(np.square(misses).mean(axis=1)))
    assert [mae.before, mae.after] == pytest.approx(np.abs(misses).mean(axis=1))
    assert found.mean_removed == 72 - kept.sum() > 0


def test_correcting_or_dropping_a_typo_helps_and_doing_nothing_changes_nothing():
    clean, typed = grouped(), grouped()
    typed["y"][4] += 500
    typed["g"][7] = "z"
    fit = ll.fit("y ~ x + g", typed)
    for cleaning in ([5, 8], ll.fit("y ~ x + g", clean), ll.fit("y ~ x + g", typed, exclude=[5, 8])):
        kept = next(score for score in fit.holdout(cleaning, repeats=30).scores if score.rows == "kept")
        assert kept.after < 1.2 < kept.before and kept.share_better > 0.6
    assert {(score.share_better, score.share_worse) for score in fit.holdout([], repeats=5).scores} == {
        (0, 0)
    }


def test_splits_are_seeded():
    fit = ll.fit("y ~ x", grouped())
    first, again, other = (fit.holdout([1], repeats=5, seed=seed) for seed in (1, 1, 2))
    assert first == again and first.scores != other.scores


def test_clusters_are_held_out_whole():
    data = {**grouped(), "c": np.arange(90) // 9}
    splits = (
        ll.fit("y ~ x", data, cluster="c").holdout("c == 0", repeats=1, seed=seed) for seed in range(20)
    )
    assert {found.mean_removed for found in splits} == {0, 9}


def test_impossible_requests_are_refused():
    fit = ll.fit("y ~ x", grouped())
    for call in (
        lambda: fit.both_ways(ll.fit("y ~ g", grouped())),
        lambda: fit.both_ways("x < 100"),
        lambda: fit.holdout([91]),
        lambda: fit.holdout([1], repeats=0),
        lambda: fit.holdout({"cooks": 4}),
        lambda: ll.fit("y ~ x", grouped(3)).holdout([1]),
    ):
        with pytest.raises(ll.LeverlineError):
            call()


@pytest.mark.parametrize(("recorded", "corrected"), [("a", "d"), ("0", "b")])
def test_corrections_may_add_a_level_or_empty_the_reference(recorded, corrected):
    before, after = grouped(), grouped()
    before["g"][:30], after["g"][:30] = recorded, corrected
    before["y"] = after["y"] = 2 * after["x"] + 9 * (after["g"] == corrected)
    kept = ll.fit("y ~ x + g", before).holdout(ll.fit("y ~ x + g", after), repeats=10).scores[2]
    assert (kept.rows, kept.after) == ("kept", pytest.approx(0, abs=1e-9))


def test_the_held_out_sentence_accounts_for_splits_that_the_cleaning_cannot_touch():
    x = np.arange(40.0)
    fit = ll.fit("y ~ x", {"x": x, "y": np.where(x == 39, 500, x + x % 3)})
    assert "the same in the rest" in fit.holdout([40]).text
    assert "the same" not in fit.holdout(list(range(31, 41))).text
