"""NEON computer-vision kernels on NumPy arrays.

Images have the shape (height, width) or (height, width, channels), and sizes are (width, height).
An operation returns new arrays, or fills those of `out=`, and releases the GIL while it runs.
"""
# flake8: noqa: F401, F403
from ._frames import convert_color as convert_color
from ._frames import crop_frame as crop_frame
from ._frames import crop_image as crop_image
from ._frames import wrap_frame as wrap_frame
from ._frames import wrap_image as wrap_image
from ._lists import create_boxes as create_boxes
from ._lists import find_contours as find_contours
from ._native import *  # type: ignore[import]  # The build generates its stub.
from ._native import __version__ as __version__
from ._pipeline import Pipeline as Pipeline
from ._structures import Calibration as Calibration
from ._structures import Error as Error
from ._structures import Frame as Frame
