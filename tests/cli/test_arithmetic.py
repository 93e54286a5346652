import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal


@pytest.mark.parametrize("given, result", [("i2", "i2"), ("f4", "f4"), ("f8", "f4"), ("i8", "f4")])
def test_accumulate(fovea, photo, rng, given, result):
    acc = rng.integers(-999, 999, photo.shape).astype(given)
    total = fovea.compute("accumulate", photo, acc)
    assert total.dtype == result
    assert_array_equal(total, acc + photo)


def test_accumulate_squared_from_default_types(fovea):
    total = fovea.compute("accumulate-squared", np.array([[255, 255]]), np.array([[-32768.0, 0.0]]))
    assert total.tolist() == [[32257, 32767]]


def test_accumulate_squared_with_a_shift(fovea, gray):
    total = fovea.compute("accumulate-squared", gray, np.ones(gray.shape, "i2"), "--shift", 4)
    assert_array_equal(total, 1 + (gray.astype(int) ** 2 >> 4))


@pytest.mark.parametrize("dtype, tolerance", [("u1", 1), ("f8", 1e-3)])
def test_accumulate_weighted(fovea, gray, rng, dtype, tolerance):
    acc = rng.uniform(0, 255, gray.shape).astype(dtype)
    average = fovea.compute("accumulate-weighted", gray, acc, "--alpha", 0.3)
    assert_allclose(average, 0.7 * acc + 0.3 * gray, atol=tolerance)


def test_value_that_does_not_fit_is_not_wrapped(fovea):
    message = fovea.get_error("accumulate", np.array([[256]]), np.zeros((1, 1)), "-o", "a.npy")
    assert "int64" in message and "U8" in message


def test_accumulator_survives_a_rejection(fovea, gray):
    np.save("acc.npy", np.ones((3, 3), "i2"))
    assert "fv_accumulate" in fovea.get_error("accumulate", gray, "acc.npy", "-o", "acc.npy")
