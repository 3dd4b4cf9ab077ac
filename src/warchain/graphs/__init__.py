"""A tiny deck's whole Markov chain, built from the plain definition, to print or to export.

An *ordered state* has every card in its place: no states are merged, as they are in `chains/`. A
*node* is such a state or one of the three *endings*: p1, p2 and draw. A node's *row* lists the
nodes that one round can lead to, with their probabilities.

Building the chain:
    deals.py            Every deal.
    successors.py       Every way that one round can go.
    ordered.py          The breadth-first search from the deals.
`chain` (textbook.py) solves it with the fundamental matrix:
    canonical_form.py   The matrices, and what their text and their LaTeX share.
    chain_result.py     The result, which chain_text.py and chain_latex.py lay out.
`export` (export.py) hands it to other tools:
    export_result.py    The result, as a networkx graph or a scipy matrix.
    graph_files.py      GraphML and DOT.
    matrix_file.py      scipy's .npz.
    model_files.py      Storm and PRISM.
"""
