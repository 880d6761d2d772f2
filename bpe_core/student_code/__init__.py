"""Calling a student's trainer, on their own machine and in the shape that it has."""
