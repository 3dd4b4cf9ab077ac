"""Checking the results of other simulators, and finding the rules that they really play."""
