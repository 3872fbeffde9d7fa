import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lstmgui.errors import UserError
from lstmgui.nn.batch import Batch
from lstmgui.nn.functions import softmax
from lstmgui.tokens.generator import Generator, opening_token
from lstmgui.tokens.sampling import Sampling
from lstmgui.tokens.vocabulary import Vocabulary
from tests.nn.cases import scores_by_textbook
from tests.support import TEXT, assert_same_run, text_run

P = np.array([0.1, 0.4, 0.2, 0.3])


def written(run, sampling, count=40, prompt=(), seed=0):
    generator = Generator(run.model, run.material.vocabulary, prompt, seed)
    return "".join(run.material.vocabulary[generator.draw(sampling).token] for _ in range(count))


@pytest.mark.parametrize(
    ("sampling", "shares"),
    [
        (Sampling(), P),
        (Sampling(temperature=0.5), P**2),
        (Sampling(temperature=0), [0, 1, 0, 0]),
        (Sampling(temperature=5e-324), [0, 1, 0, 0]),
        (Sampling(temperature=1e300, skip=(0,)), [0, 1, 1, 1]),
        (Sampling(top_k=2), [0, 4, 0, 3]),
        (Sampling(top_k=99), P),
        (Sampling(top_p=0.75), [0, 4, 2, 3]),
        (Sampling(top_p=1e-9), [0, 1, 0, 0]),
        (Sampling(top_k=3, top_p=0.75), [0, 4, 0, 3]),
        (Sampling(temperature=0, skip=(1,)), [0, 0, 0, 1]),
        (Sampling(top_k=2, skip=(1,)), [0, 0, 2, 3]),
    ],
)
def test_the_distribution_that_is_drawn_from(sampling, shares):
    np.testing.assert_allclose(sampling.chances(np.log(P)), np.divide(shares, sum(shares)))


@given(
    st.lists(st.floats(-1e30, 1e30), min_size=2, max_size=9),
    st.builds(Sampling, st.floats(0, 1e300), st.integers(0, 12), st.floats(1e-300, 1), st.just((0,))),
)
def test_any_allowed_sampling_gives_a_distribution(scores, sampling):
    chances = sampling.chances(np.array(scores, np.float32))
    assert chances.sum() == pytest.approx(1) and chances.min() == chances[0] == 0


@pytest.mark.parametrize(
    "wrong", [{"temperature": -1}, {"temperature": np.nan}, {"top_k": -1}, {"top_p": 0}, {"skip": (0, 1)}]
)
def test_impossible_sampling_is_refused(wrong):
    with pytest.raises(UserError):
        Sampling(**wrong).check(V=2)


@pytest.mark.parametrize("cell", ["lstm", "rnn", "gru"])
def test_probabilities_are_the_textbook_models(cell):
    run, xs = text_run(iterations=5, cell=cell, dtype="float64"), np.array([[3, 0, 1, 2]])
    scores = scores_by_textbook(run.model, Batch(xs, xs), run.model.zero_state(1))[0]
    expected = softmax(scores[-1])
    generator = Generator(run.model, run.material.vocabulary, xs[0].tolist(), seed=0)
    np.testing.assert_allclose(generator.probabilities, expected)
    drawn = generator.draw(Sampling(temperature=0))
    assert (drawn.token, drawn.probability) == (expected.argmax(), pytest.approx(expected.max()))


def test_draws_follow_the_probabilities():
    run = text_run("abcd" * 20)
    run.model.weights["affine.W"].fill(0)
    run.model.weights["affine.b"][:] = np.log(P)
    text = written(run, Sampling(), 4000)
    np.testing.assert_allclose([text.count(token) / 4000 for token in "abcd"], P, atol=0.025)


def test_the_seed_decides_and_the_run_is_untouched():
    run = text_run(iterations=5)
    assert written(run, Sampling()) == written(run, Sampling()) != written(run, Sampling(), seed=1)
    assert_same_run(run, text_run(iterations=5))


def test_a_trained_model_continues_its_text():
    run = text_run(iterations=200, N=4, T=20, E=16, H=48)
    prompt = [run.material.vocabulary.id_of(token) for token in TEXT[:12]]
    assert written(run, Sampling(temperature=0), prompt=prompt) == TEXT[12:52]


@pytest.mark.parametrize(("tokens", "first"), [(["a", "<eos>"], 1), (["a", "b", "\n"], 2), (["a", "b"], 0)])
def test_an_empty_prompt_works_with_any_vocabulary(tokens, first):
    assert opening_token(Vocabulary(tokens)) == first


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_overflowing_weights_get_a_message():
    run = text_run()
    run.model.weights["affine.b"][1] = np.inf
    with pytest.raises(UserError, match="too large"):
        written(run, Sampling())
