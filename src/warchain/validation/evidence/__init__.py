"""What is known of a simulator, in one form whatever its source.

- A *figure* is a reported number, such as "ties 46.8%". It stands for all that rounds to it.
- A *run* is the figures of some games that were played under one set of rules.
- *Games* are single deals, each with the outcome and length that the simulator gave for it.
- A *label* is the set of outcomes that a reported result may mean: "tie" is a draw or a loop.
- The *counting* is how the simulator reports games: its *cap* (the rounds after which it gives
  up), what it calls a game that reaches the cap, and its unit of length.
"""
