"""Exact risks, against closed forms, brute force and published values."""

import numpy as np
import pytest
from scipy import stats
from scipy.special import logsumexp

import riskcurves as rc

PROBLEMS = {
    "normal": rc.normal_mixture(),
    "lognormal": rc.lognormal_mixture(),
    "cauchy": rc.cauchy_mixture(),
    "cosine": rc.cosine(3),
    "unequal": rc.Problem(stats.t(4), stats.gamma(2), prior=0.7, interval=(-3, 6)),
}
each_problem = pytest.mark.parametrize("problem", PROBLEMS.values(), ids=PROBLEMS)


def cells(problem, count):
    edges = np.linspace(*problem.interval, count + 1)
    f, g = np.diff(problem.f.cdf(edges)), np.diff(problem.g.cdf(edges))
    return (edges[1:] + edges[:-1]) / 2, problem.prior * f, (1 - problem.prior) * g


def test_the_normal_mixture():
    problem = PROBLEMS["normal"]
    assert problem.bayes_risk() == pytest.approx(0.23662, abs=1e-5)
    assert problem.crossings() == pytest.approx([0.5047, 1.5, 2.4953], abs=1e-4)
    grid = [0.14, 0.26, 0.5]
    curve = problem.expected_risk(100, 100, grid, replicates=100, rng=0, n_jobs=1)
    assert curve.best == 0.26  # Ghosh & Hall, section 3
    assert curve.risk[1] == pytest.approx(0.2432, abs=4 * curve.stderr[1])


@pytest.mark.parametrize(("shift", "scale"), [(0, 1), (1e6, 1), (0, 1e-9)])
def test_two_normals_on_the_whole_line(shift, scale):
    problem = rc.Problem(stats.norm(shift, scale), stats.norm(shift + 2 * scale, scale), prior=0.8)
    boundary = 1 + np.log(4) / 2
    assert (problem.crossings() - shift) / scale == pytest.approx([boundary], abs=1e-6)
    exact = 0.8 * stats.norm.sf(boundary) + 0.2 * stats.norm.cdf(boundary - 2)
    assert problem.bayes_risk() == pytest.approx(exact, abs=1e-8)


def test_jumps_gaps_and_equal_densities():
    assert rc.cosine(5).bayes_risk() == pytest.approx(0.5 - 0.5 / np.pi)
    assert len(rc.cosine(100).crossings()) == 200
    assert rc.Problem(stats.uniform(0, 2), stats.uniform(1, 2)).bayes_risk() == pytest.approx(0.25)
    assert rc.Problem(stats.uniform(), stats.uniform(5)).bayes_risk() == pytest.approx(0, abs=1e-9)
    assert rc.Problem(stats.norm(), stats.norm()).bayes_risk() == pytest.approx(0.5)


@each_problem
def test_bayes_risk_by_brute_force(problem):
    _, f, g = cells(problem, 100_000)
    assert problem.bayes_risk() == pytest.approx(np.minimum(f, g).sum(), abs=1e-6)


def brute_force(problem, X, y, grid, ratio):
    x, f, g = cells(problem, 40_000)

    def logs(rows, h, prior):
        return logsumexp(-(((x - rows) / h) ** 2) / 2, axis=0) + np.log(prior / len(rows) / h)

    p, F, G = problem.prior, X[y == 0], X[y == 1]
    return [np.where(logs(F, h, p) > logs(G, ratio * h, 1 - p), g, f).sum() for h in grid]


@each_problem
def test_conditional_risk_by_brute_force(problem):
    X, y = problem.sample(12, 18, rng=0)
    grid = np.ptp(problem.interval) * np.array([0.002, 0.03, 0.5])
    fast = problem.conditional_risk(X, y, grid, scale_ratio=1.4).risk
    np.testing.assert_allclose(fast, brute_force(problem, X, y, grid, 1.4), atol=2e-4)


@pytest.mark.parametrize("ratio", [1.0, 2.5])
@pytest.mark.parametrize(("name", "least"), [("lognormal", 0.1), ("cauchy", 0.04)])
def test_regions_in_the_gaps_of_a_long_tail_are_found(name, least, ratio):
    problem, grid = PROBLEMS[name], least * np.array([1, 2, 3.5])
    for seed in range(4):
        X, y = problem.sample(40, 40, rng=seed)
        fast = problem.conditional_risk(X, y, grid, scale_ratio=ratio).risk
        np.testing.assert_allclose(fast, brute_force(problem, X, y, grid, ratio), atol=2e-4)


def test_a_classifier_that_always_ties_has_risk_one_half():
    problem = rc.Problem(stats.norm(), stats.cauchy())
    assert problem.conditional_risk([0, 1, 0, 1], [0, 0, 1, 1], [0.5]).risk == pytest.approx([0.5])


@each_problem
def test_samples_follow_the_distributions(problem):
    X, y = problem.sample(3000, 2000, rng=0)
    assert X.shape == (5000, 1)
    assert stats.kstest(X[y == 0, 0], problem.f.cdf).pvalue > 1e-3
    assert stats.kstest(X[y == 1, 0], problem.g.cdf).pvalue > 1e-3
    assert stats.kstest(X[y == 1, 0], problem.f.cdf).pvalue < 1e-3


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: rc.Problem(stats.poisson(2), stats.norm()), "f must be one continuous"),
        (lambda: rc.Problem(stats.norm(), stats.norm(0, -1)), "g has invalid"),
        (lambda: rc.Problem(stats.norm(), stats.norm(), prior=1), "prior.*1"),
        (lambda: rc.Problem(stats.uniform(), stats.uniform(), interval=(2, 3)), "interval"),
        (lambda: rc.cosine(2.2), "k must.*2.2"),
        (lambda: PROBLEMS["normal"].sample(0, 5), "m must.*0"),
        (lambda: PROBLEMS["normal"].conditional_risk(range(4), list("aabb"), [1]), "0 for F"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()


def test_the_excess_risk_of_a_fitted_model_is_its_conditional_regret():
    problem = rc.normal_mixture()
    X, y = problem.sample(40, 40, rng=0)
    regret = problem.conditional_risk(X, y, [0.2]).risk[0] - problem.bayes_risk()
    assert problem.excess_risk(rc.KernelClassifier(0.2).fit(X, y)) == pytest.approx(
        regret, abs=1e-5
    )
    assert problem.excess_risk(lambda X: problem.delta(X[:, 0]) < 0) == pytest.approx(0, abs=1e-9)
    with pytest.raises(ValueError, match="labels 0 and 1"):
        problem.excess_risk(lambda X: X[:, 0])


@pytest.mark.parametrize("k", [0.5, 1.5, 2])
def test_the_cosine_is_a_density_whenever_2k_is_whole(k):
    problem = rc.cosine(k)
    assert problem.g.cdf(1) == pytest.approx(1)
    assert len(problem.crossings()) == 2 * k
    assert stats.kstest(problem.g.rvs(20_000, 0), problem.g.cdf).pvalue > 0.001
