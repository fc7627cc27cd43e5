import ml_dtypes
import numpy as np
import pytest
from safetensors.numpy import save_file
from support import WRONG, cli, write_kernel

from tiebreak.harness.errors import TiebreakError
from tiebreak.harness.tensors import load_tensor

X = np.arange(12, dtype=np.float32).reshape(3, 4)
HIGHER = "indices = n - 1 - best(np.flip(x, axis), k, axis, largest)"


def test_an_allowed_difference_is_located_and_cut_down(tmp_path):
    logits = np.random.default_rng(0).standard_normal((6, 5000)).astype(np.float32)
    logits[4, [77, 4000]] = 9.5
    np.save("logits.npy", logits)
    kernel = write_kernel(tmp_path, HIGHER)
    ended = cli("check", "logits.npy", "--op", "topk", "-k", 5, "-t", kernel, "-t", "reference")
    assert ended.returncode == 0
    for said in ("as allowed", "row 4", "indices [4000, 77", "float32 [9.5, 9.5]", "2 different"):
        assert said in ended.stdout


def test_rows_with_other_elements_are_told_from_rows_in_another_order(tmp_path):
    np.save("x.npy", np.array([[3, 2, 2], [3, 3, 1], [3, 3, 2], [3, 2, 1]], np.float32))
    ended = cli("check", "x.npy", "--op", "topk", "-k", 2, "-t", write_kernel(tmp_path, HIGHER))
    assert "of 4, 1 have other elements, and 2 the same ones in another order" in ended.stdout


def test_a_target_that_refuses_is_tried_with_its_other_options(tmp_path):
    np.save("x.npy", X)
    newer = "old = topk\ndef topk(*a, opset):\n    assert opset == 2\n    return old(*a)"
    contract = {"dtypes": ["int8"], "also_try": {"dtypes": ["float32"]}}
    kernel = write_kernel(tmp_path, contract=contract | {"options": {"opset": [1, 2]}}, top=newer)
    ended = cli("check", "x.npy", "--op", "topk", "-k", 2, "-t", kernel)
    assert "same as the reference" in ended.stdout


def test_a_broken_promise_is_exit_1(tmp_path):
    np.save("x.npy", np.random.default_rng(0).standard_normal(300).astype(np.float32))
    ended = cli(
        "check",
        "x.npy",
        "--op",
        "topk",
        "-k",
        3,
        "-t",
        write_kernel(tmp_path, f"if n > 20: {WRONG}"),
    )
    assert ended.returncode == 1
    assert "NOT ALLOWED" in ended.stdout
    assert "shape (21,)" in ended.stdout


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["--op", "topk"], "needs --k"),
        (["--op", "topk", "-k", 5], "from 0 to 4"),
        (["--op", "sort", "--axis", 2], "out of range"),
        (["--op", "topk", "-k", 1, "--stable"], "topk takes no --stable"),
        (["--op", "topk", "-k", 1, "-t", "numpy"], "no output was judged on numpy"),
    ],
)
def test_a_question_that_cannot_be_put(arguments, said):
    np.save("x.npy", X)
    ended = cli("check", "x.npy", *arguments)
    assert (ended.returncode, said in ended.stderr) == (2, True)


def test_every_way_of_saving_gives_the_same_tensor(tmp_path):
    np.save("big-endian.npy", X.astype(">f4"))
    np.save("fortran.npy", np.asfortranarray(X))
    np.savez_compressed("one.npz", X)
    save_file({"x": X}, "one.safetensors")
    for path in tmp_path.iterdir():
        loaded = load_tensor(path)
        assert loaded.dtype == np.float32
        np.testing.assert_array_equal(loaded, X)


def test_bfloat16(tmp_path):
    x = X.astype(ml_dtypes.bfloat16)
    np.save("x.npy", x)
    save_file({"x": x}, "x.safetensors")
    with pytest.raises(TiebreakError, match="--dtype bfloat16"):
        load_tensor(tmp_path / "x.npy")
    for loaded in (
        load_tensor(tmp_path / "x.npy", None, "bfloat16"),
        load_tensor(tmp_path / "x.safetensors"),
    ):
        assert (loaded.dtype, loaded.tobytes()) == (x.dtype, x.tobytes())


def test_files_that_cannot_be_used(tmp_path):
    np.savez("two.npz", a=X, b=-X)
    np.save("objects.npy", np.array([{}]))
    np.save("complex.npy", X * 1j)
    np.lib.format.open_memmap("huge.npy", "w+", np.int8, (2**29,))
    save_file({"x": X}, "cut.safetensors")
    np.save("cut.npy", X)
    np.savez("cut.npz", X)
    for path in tmp_path.glob("cut.*"):
        path.write_bytes(path.read_bytes()[:-9])
    expected = {
        "two": "--key",
        "complex": "holds complex64",
        "huge": "limit",
        "gone": "cannot read",
    }
    for path in [*tmp_path.iterdir(), tmp_path / "gone.npy"]:
        with pytest.raises(TiebreakError, match=expected.get(path.stem, "damaged")):
            load_tensor(path)
    np.testing.assert_array_equal(load_tensor(tmp_path / "two.npz", "b"), -X)
