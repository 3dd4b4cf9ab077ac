"""The Markov chain of a small deck, in two forms.

The *packet chain* is the one that `exact` solves. Shuffled cards are kept as an unordered *packet*
until they are drawn, so one state stands for many orders.

    packet_chain.py     Building it, with the compiled code in `kernels`.
    closed_classes.py   The sets of its states that a game never leaves.

The *ordered chain* is the one to show or to hand over. It is built from the plain definition, and
a state has every card in its place. A *node* is such a state or one of the three *endings*: p1, p2
and draw. A node's *row* lists the nodes that one round can lead to, with their probabilities.

    ways.py             Every way that the deal, or one round, can go.
    ordered_chain.py    Building it, within limits.
    textbook.py         `chain`, which solves it with the fundamental matrix.
    textbook_result.py  Those matrices, as text and as LaTeX.
    export.py           `export`, which hands it to other tools.
    export_result.py    The chain as a networkx graph or a scipy matrix.
    export_formats.py   The chain as a file: GraphML, DOT, Storm's DRN, PRISM or scipy's .npz.
"""
