from functools import cache
from itertools import product

import numpy as np
import pytest

from lstmgui.errors import UserError
from lstmgui.kinds.pairs.answering import Answerer
from lstmgui.kinds.pairs.codec import pair_codec
from lstmgui.kinds.pairs.predict import marked_answers
from lstmgui.nn.network import Ref
from lstmgui.stepping.questions import reading_order
from lstmgui.stepping.trace import record
from lstmgui.tokens.sampling import Sampling
from tests.support import pair_run


@cache
def half_trained(**settings):
    return pair_run(iterations=25, **{"N": 6, "H": 24, "E": 8, "lr": 0.03, "valid_fraction": 0} | settings)


def answerer(run):
    return Answerer(run.model, pair_codec(run.material))


@pytest.mark.parametrize("settings", [{}, {"reverse": False, "peeky": True, "layers": 2}])
def test_teacher_forcing_is_what_training_sees_with_the_map_in_reading_order(settings):
    run = half_trained(dtype="float64", **settings)
    trace, pairs = record(run), run.material.corpus
    for row, pair in enumerate(run.dataset.chosen(run.state.position)):
        truth, order = pairs.answer(pair).tolist(), reading_order(trace, row)
        forced = answerer(run).forced(pairs.question(pair).tolist(), truth)
        assert list(forced.question) == trace.batch.xs[row, order].tolist()
        assert list(forced.inputs) == trace.batch["ys"][row, : len(truth)].tolist()
        np.testing.assert_allclose(np.exp(forced.log_p), trace.series(Ref("affine", "p"))[row, : len(truth)])
        attention = trace.series(Ref("attention", "attention"))[row, : len(truth)]
        np.testing.assert_allclose(forced.attention, attention[:, order])


def test_the_accuracy_is_the_share_of_greedy_answers_that_are_exactly_right():
    run = half_trained()
    marked = marked_answers(run, count=100)
    right, dataset = sum(each.right for each in marked), run.dataset
    assert 0 < right < len(marked) == 18
    assert dataset.evaluation(run.model, dataset.all_batches()).accuracy == right / 18


def test_a_question_gets_the_same_answer_alone_among_others_and_from_a_beam_of_one():
    run = half_trained(dtype="float64")
    questions = [pair_codec(run.material).question(word)[0] for word in ("ins", "laugheds", " otters ")]
    for question, together in zip(questions, answerer(run).greedy(questions), strict=True):
        cold = answerer(run).sampled(question, Sampling(temperature=0), seed=0)
        for other in (*answerer(run).greedy([question]), *answerer(run).beam(question, 1).answers, cold):
            assert (other.tokens, other.inputs) == (together.tokens, together.inputs)
            np.testing.assert_allclose(other.attention, together.attention)


def test_sampling_follows_its_seed():
    run = half_trained()
    drawn = [answerer(run).sampled([0, 1], Sampling(temperature=3), seed).tokens for seed in (1, 1, 2)]
    assert drawn[0] == drawn[1] != drawn[2]


def test_a_beam_wide_enough_ranks_every_answer_by_its_probability():
    run = pair_run("a\tb\nb\ta\nab\ta\n", iterations=4, dtype="float64")
    form, question = pair_codec(run.material), [0]
    assert (len(form.vocabulary), form.longest_answer) == (4, 4)
    others = [token for token in range(4) if token != form.end]
    every = [(*body, form.end)[:4] for length in range(5) for body in product(others, repeat=length)]

    def log_probability(tokens):
        return answerer(run).forced(question, tokens).log_p[np.arange(len(tokens)), tokens].sum()

    beam = answerer(run).beam(question, len(every))
    assert [answer.tokens for answer in beam.answers] == sorted(every, key=log_probability, reverse=True)
    for answer, end in zip(beam.answers, beam.ends, strict=True):
        assert beam.candidates[end].log_probability == pytest.approx(answer.log_probability)


def test_a_beams_tree_grows_only_from_the_candidates_that_it_kept():
    run = half_trained()
    candidates = answerer(run).beam(pair_codec(run.material).question("reeds")[0], 3).candidates
    assert [each.kept for each in candidates if each.t == 0] == [True] * 3 + [False] * 3
    for each in candidates[6:]:
        parent = candidates[each.parent]
        assert parent.kept and parent.t == each.t - 1
        assert each.log_probability == pytest.approx(parent.log_probability + np.log(each.probability))


@pytest.mark.parametrize(("typed", "cause"), [(" ", "Give it one"), ("€", "none of"), ("a" * 501, "limit")])
def test_a_question_that_cannot_be_read_is_refused(typed, cause):
    with pytest.raises(UserError, match=cause):
        pair_codec(half_trained().material).question(typed)
