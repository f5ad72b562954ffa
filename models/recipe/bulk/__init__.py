"""Draws, photographs and crops thousands of stacks at once, as tensors, for the flank reader.

It follows `art/stacks.py`, `recipe/camera.py` and `weights/formats.py`, which a GPU would otherwise wait for, and tests
hold it to them.
"""
