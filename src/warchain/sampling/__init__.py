"""Estimating odds and lengths from random deals."""
