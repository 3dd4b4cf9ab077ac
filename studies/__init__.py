"""Scripts that use warchain: the studies, the atlas and the benchmarks. See README.md."""
