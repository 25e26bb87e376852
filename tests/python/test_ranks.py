"""Fitting with `comm=`, on ranks that are threads. test_mpi.py has the real ones."""

import itertools
import signal
import threading

import numpy as np
import pandas as pd
import pytest

import uat
from thread_ranks import MPI, on_ranks, the_exception, the_network

GRID = np.linspace(0, 1, 12)
X = np.array(list(itertools.product(GRID, GRID)))  # sorted
Y = np.sin(3 * X[:, 0]) * np.exp(-X[:, 1])
SLOPES = np.stack([3 * np.cos(3 * X[:, 0]) * np.exp(-X[:, 1]), -Y], axis=1)
SHARDS = [slice(0, 30), slice(0, 0), slice(30, None)]
QUICK = {"optimizer": "lm", "hidden": [4], "iterations": 4}
ENDLESS = {"optimizer": "adamw", "hidden": [4], "iterations": 10**8, "schedule": "constant"}


def fit_shards(changes=None, **shared):
    """`changes` maps a rank to the arguments that it alone gives."""

    def work(rank, comm):
        own = {"x": X[SHARDS[rank]], "y": Y[SHARDS[rank]], **(changes or {}).get(rank, {})}
        return uat.fit(**{**shared, **own}, comm=comm)

    return on_ranks(3, work)


@pytest.mark.parametrize(
    "options",
    [
        QUICK,
        {**QUICK, "optimizer": "lbfgs"},
        {**QUICK, "optimizer": "adamw", "batch_size": len(X)},
        {**QUICK, "optimizer": "sgd", "batch_size": len(X)},
        {**QUICK, "loss": "huber", "evidence": True, "iterations": 12},
    ],
    ids=["lm", "lbfgs", "adamw", "sgd", "evidence"],
)
def test_the_steps_scaling_domain_and_report_are_the_serial_ones(options):
    shared, serial = the_network(fit_shards(**options)), uat.fit(X, Y, **options)
    np.testing.assert_allclose(shared.parameters, serial.parameters, rtol=0, atol=1e-9)
    np.testing.assert_allclose(shared(X), serial(X), rtol=0, atol=1e-9)
    np.testing.assert_array_equal(shared.domain, serial.domain)
    assert shared.report.rows == len(X)
    assert shared.report.training_rmse == pytest.approx(serial.report.training_rmse)
    assert shared.report.training_max_error == pytest.approx(serial.report.training_max_error)


def test_the_default_fit_holds_out_the_serial_rows_and_chooses_alike():
    options = {"hidden": [4], "iterations": 8}
    shared, serial = the_network(fit_shards(**options)).report, uat.fit(X, Y, **options).report
    assert (shared.optimizer, shared.held_out_rows) == (serial.optimizer, serial.held_out_rows)
    assert shared.held_out_rmse == pytest.approx(serial.held_out_rmse, rel=1e-4)


def test_a_shape_and_the_warning_against_it_span_the_ranks():
    net = the_network(fit_shards(increasing=[0], convex=[1], effort=0.02))
    assert net.guaranteed_shape == {"increasing": {0: [0]}, "decreasing": {}, "convex": {0: [1]}}
    assert any("not increasing in input 0" in warning for warning in net.report.warnings)


def test_steps_and_a_copy_of_a_mean_span_ranks_with_unlike_rows():
    rng = np.random.default_rng(0)
    z = np.sort(rng.normal(size=600))
    x, clean = np.exp(2 * z), np.floor(2 * z) % 2
    y = clean + rng.normal(0, 0.2, 600)
    shards = [slice(0, 200), slice(0, 0), slice(200, 600)]
    nets = on_ranks(
        3, lambda rank, comm: uat.fit(x[shards[rank]], y[shards[rank]], effort=0.15, comm=comm)
    )
    assert all(np.array_equal(net.parameters, nets[0].parameters) for net in nets)
    assert np.std(nets[0](x) - clean) < 0.35


def test_weights_jacobians_and_validation_span_the_ranks_and_may_be_empty_lists():
    weights = np.arange(len(X)) % 3

    def arrays(rows, held_out):
        return {
            "weights": weights[rows].tolist(),
            "jacobians": SLOPES[rows].tolist(),
            "validation": (X[held_out].tolist(), Y[held_out].tolist()),
        }

    held_out = [slice(0, 0), slice(5, 50), slice(0, 0)]
    changes = {rank: arrays(SHARDS[rank], held_out[rank]) for rank in range(3)}
    changes[1].update(x=[], y=[])
    shared = the_network(fit_shards(changes, **QUICK))
    serial = uat.fit(X, Y, **arrays(slice(None), held_out[1]), **QUICK)
    np.testing.assert_allclose(shared.parameters, serial.parameters, rtol=0, atol=1e-9)
    assert shared.report.held_out_rmse == pytest.approx(serial.report.held_out_rmse)


def test_batches_draw_on_all_of_the_sorted_shards():
    options = {"optimizer": "adamw", "hidden": [8], "iterations": 60, "batch_size": 24}
    shared, serial = the_network(fit_shards(**options)), uat.fit(X, Y, **options)
    assert shared.report.training_rmse < 1.3 * serial.report.training_rmse < 0.7 * Y.std()


def test_no_batch_is_empty_when_the_ranks_outnumber_its_rows():
    options = {"optimizer": "sgd", "hidden": [2], "iterations": 1, "batch_size": 1}
    results = on_ranks(3, lambda r, comm: uat.fit(X[r:24:3], Y[r:24:3], comm=comm, **options))
    assert min(the_network(results).report.history_loss) > 0


def test_ranks_may_differ_in_threads_and_in_precision():
    changes = {0: {"threads": 1}, 2: {"x": X[30:].astype(np.float32), "threads": 2}}
    assert the_network(fit_shards(changes, **{**QUICK, "optimizer": "adamw"})).report.rows == len(X)


def test_columns_are_matched_by_name():
    frame, height = pd.DataFrame(X + 1, columns=["a", "b"]), pd.Series(Y, name="height")
    changes = {
        0: {"x": frame[:30], "y": height[:30]},
        1: {"x": [], "y": []},
        2: {"x": frame[30:][["b", "a"]]},
    }
    shared = the_network(fit_shards(changes, log_inputs="b", **QUICK))
    assert (shared.input_names, shared.output_names) == (("a", "b"), ("height",))
    serial = uat.fit(frame, height, log_inputs="b", **QUICK)
    np.testing.assert_allclose(shared(frame), serial(frame), rtol=0, atol=1e-9)


def test_differing_column_names_are_refused():
    frames = {
        rank: {"x": pd.DataFrame(X[SHARDS[rank]], columns=names)}
        for rank, names in [(0, ["a", "b"]), (2, ["a", "c"])]
    }
    the_exception(fit_shards(frames, **QUICK), ValueError, "on rank 2: x has the columns")


class TooLarge:
    def __array__(self, *_, **__):
        raise MemoryError


@pytest.mark.parametrize(
    ("change", "kind", "text"),
    [
        ({"y": np.where(np.arange(114) == 17, np.nan, 1)}, ValueError, "row 17"),
        ({"weights": -np.ones(114)}, ValueError, "must not be negative"),
        ({"x": X[31:]}, ValueError, "114 rows"),
        ({"x": X[30:, :1]}, ValueError, "columns"),
        ({"jacobians": SLOPES[30:]}, ValueError, "kinds of array"),
        ({"seed": 1}, ValueError, "options differ"),
        ({"hiden": [4]}, ValueError, "hidden"),
        ({"iterations": "four"}, TypeError, "iterations"),
        ({"log_inputs": "a"}, ValueError, "not named"),
        ({"x": [[1, 2], [3]]}, ValueError, "rectangular"),
        ({"y": ["high"] * 114}, TypeError, "real numbers"),
        ({"validation": X}, TypeError, "validation"),
        ({"start": "model.safetensors"}, TypeError, "start"),
        ({"progress": "yes"}, TypeError, "progress"),
        ({"x": TooLarge()}, MemoryError, "MemoryError"),
    ],
    ids=lambda value: next(iter(value)) if isinstance(value, dict) else "",
)
def test_a_fault_on_one_rank_is_raised_on_all_and_names_it(change, kind, text):
    results = fit_shards({2: change}, **QUICK)
    the_exception(results, kind, "on rank 2: ")
    assert text in str(results[0])


@pytest.mark.parametrize("other", [{"seed": 1}, {"activation": "relu"}], ids=str)
def test_differing_starts_are_refused(other):
    start = uat.Network([2, 4, 1], "tanh")
    different = uat.Network([2, 4, 1], **{"activation": "tanh", **other})
    if "activation" in other:
        different.parameters = start.parameters
    results = fit_shards({1: {"start": different}}, start=start, iterations=1)
    the_exception(results, ValueError, "on rank 1: ")


def test_no_rows_on_any_rank_is_refused():
    results = on_ranks(2, lambda _, comm: uat.fit([], [], comm=comm))
    the_exception(results, ValueError, "no rows")


def test_divergence_reaches_all_ranks():
    results = fit_shards(optimizer="sgd", hidden=[4], learning_rate=1e9, iterations=50)
    the_exception(results, uat.Diverged, "diverged")


@pytest.mark.parametrize("rank", range(3))
def test_a_cancel_on_one_rank_gives_all_the_best_network(rank):
    results = fit_shards({rank: {"progress": lambda progress: True}}, **ENDLESS)
    report = the_network(results).report
    assert (report.stop_reason, report.cancelling_rank) == ("cancelled", rank)


def test_a_time_limit_stops_all_ranks_at_the_same_step():
    assert the_network(fit_shards(max_seconds=0.1, **ENDLESS)).report.stop_reason == "time_limit"


def test_an_exception_in_progress_is_raised_on_all_with_the_network():
    def fail(_progress):
        raise KeyError("lost")

    results = fit_shards({1: {"progress": fail}}, **ENDLESS)
    the_exception(results, RuntimeError, "on rank 1: KeyError('lost')")
    assert isinstance(results[1].__cause__, KeyError)
    assert the_network([result.network for result in results]).report.stop_reason == "cancelled"


@pytest.mark.parametrize("collective", [1, 3, 9, 12, 30, 70, 71, 150])
@pytest.mark.parametrize(
    ("number", "kind"), [(signal.SIGINT, KeyboardInterrupt), (signal.SIGUSR1, TimeoutError)]
)
def test_a_signal_never_skips_a_collective(collective, number, kind):
    def handler(*_):
        raise kind

    def work(rank, comm):
        calls = itertools.count()

        def interrupt_rank_0():
            if next(calls) == collective:
                signal.pthread_kill(threading.main_thread().ident, number)

        if rank == 2:
            comm.before_collective = interrupt_rank_0
        return uat.fit(X[SHARDS[rank]], Y[SHARDS[rank]], comm=comm, **ENDLESS)

    earlier = signal.signal(number, handler)
    try:
        results = on_ranks(3, work)
    finally:
        assert signal.signal(number, earlier) is handler
    the_exception(results, kind if kind is KeyboardInterrupt else OSError, "on rank 0: ")
    the_network([result.network for result in results])


def test_a_sum_that_fails_is_an_error_with_its_cause():
    def work(_rank, comm):
        comm.Allreduce = lambda *_: 1 / 0
        return uat.fit(X, Y, comm=comm, **QUICK)

    for result in on_ranks(2, work):
        assert "the sum across ranks failed" in str(result)
        assert isinstance(result.__cause__, ZeroDivisionError)


def test_a_long_sum_goes_in_pieces(monkeypatch):
    whole = the_network(fit_shards(**QUICK))
    monkeypatch.setattr("uat._fitting.mpi._MOST_VALUES", 50)
    np.testing.assert_array_equal(the_network(fit_shards(**QUICK)).parameters, whole.parameters)


def test_comm_must_be_a_communicator():
    with pytest.raises(TypeError, match="Intracomm, not int"):
        uat.fit(X, Y, comm=0)
    with pytest.raises(ValueError, match="COMM_NULL"):
        uat.fit(X, Y, comm=MPI.Intracomm())


@pytest.mark.parametrize("optimizer", ["lm", "lbfgs", "adamw"])
def test_what_is_sent_does_not_depend_on_the_rows(optimizer):
    def sums(copies):
        options = {**QUICK, "optimizer": optimizer}
        if optimizer == "adamw":
            options["batch_size"] = copies * len(X)

        def work(rank, comm):
            x, y = (np.repeat(table[SHARDS[rank]], copies, axis=0) for table in (X, Y))
            uat.fit(x, y, comm=comm, **options)
            return comm.sums

        return on_ranks(3, work)[0]

    assert len(sums(1)) > 10
    assert sums(50) == sums(1)
