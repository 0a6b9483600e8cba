"""Benchmarks and reports. Run each from the repository root: python -m tools.NAME --help"""
