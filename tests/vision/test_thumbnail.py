import cv2
import numpy as np
import pytest

from upcard.vision.looking.thumbnail import Thumbnail, overwrite


@pytest.mark.parametrize("size", [(1080, 1920), (1920, 1080), (1088, 1920), (720, 1280)])
def test_the_quick_sampling_of_1080p_gives_what_the_usual_one_would(size):
    picture = np.random.default_rng(0).integers(0, 256, (*size, 3), np.uint8)
    detail = Thumbnail.of(picture).detail
    assert np.array_equal(detail, cv2.resize(picture, detail.shape[1::-1]))


def test_only_the_marked_cells_are_overwritten_and_in_place():
    target, where = np.full((2, 2, 3), -5, np.int16), np.eye(2, dtype=bool)
    overwrite(target, np.full((2, 2, 3), 200, np.uint8), where)
    assert target.tolist() == [[[200] * 3, [-5] * 3], [[-5] * 3, [200] * 3]]
