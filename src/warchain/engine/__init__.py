"""The compiled twin of `game`, which every method plays its games on."""
