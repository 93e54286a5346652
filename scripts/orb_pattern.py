"""Prints the rows of ORB's default pattern, for src/feature/orb_pattern.c.

The method is that of Rublee et al., "ORB: an efficient alternative to SIFT or SURF" (2011): of many
random pairs, select first those whose bit has a mean nearest to 0.5 on oriented corners, and
skip any that correlates with one already selected. The corners come from the bundled photographs.
"""

from pathlib import Path

import cv2  # type: ignore[import]
import numpy as np
from numpy.typing import NDArray

RADIUS = 13
SIDE = 2 * RADIUS + 1
MIN_LENGTH = 4  # nearer pixels are almost equal after the blur, so noise would decide their bit


def extract_oriented_patches(path: Path) -> list[NDArray[np.uint8]]:
    patches = []
    photo = cv2.imread(str(path), cv2.IMREAD_GRAYSCALE)
    for level in range(6):
        image = cv2.resize(photo, None, fx=1.3**-level, fy=1.3**-level)
        blurred = cv2.GaussianBlur(image, (7, 7), 2)
        for corner in cv2.ORB_create(1000, nlevels=1).detect(image):
            matrix = cv2.getRotationMatrix2D(corner.pt, corner.angle, 1)
            matrix[:, 2] += RADIUS - np.array(corner.pt)
            patches.append(cv2.warpAffine(blurred, matrix, (SIDE, SIDE), flags=cv2.INTER_NEAREST))
    return patches


def select_uncorrelated_pairs(bits: NDArray[np.bool_], max_correlation: float) -> list[int]:
    selected: list[int] = []
    basis = np.zeros((256, bits.shape[1]), np.float32)
    for index, row in enumerate(bits):
        centered = row.astype(np.float32) - np.float32(row.mean())
        centered /= np.linalg.norm(centered)
        if all(np.abs(basis[first:first + 16] @ centered).max() < max_correlation
               for first in range(0, len(selected), 16)):
            basis[len(selected)] = centered
            selected.append(index)
        if len(selected) == 256:
            break
    return selected


def main() -> None:
    photos = sorted((Path(__file__).resolve().parents[1] / "photos").glob("*.[pj][np]g"))
    patches = np.array([patch for path in photos for patch in extract_oriented_patches(path)])
    rng = np.random.default_rng(1)
    pixels = rng.permutation(patches)[:6000].transpose(2, 1, 0).copy()
    pairs = rng.integers(SIDE, size=(30000, 4))
    pairs = pairs[np.linalg.norm(pairs[:, :2] - pairs[:, 2:], axis=1) >= MIN_LENGTH]
    bits = np.array([pixels[a, b] < pixels[c, d] for a, b, c, d in pairs])
    order = np.argsort(np.abs(bits.mean(axis=1) - 0.5), kind="stable")[:len(pairs) // 2]
    for percent in range(36, 100, 2):
        selected = select_uncorrelated_pairs(bits[order], percent / 100)
        if len(selected) == 256:
            break
    print(", ".join("{%d, %d, %d, %d}" % tuple(pair) for pair in pairs[order[selected]] - RADIUS))


if __name__ == "__main__":
    main()
