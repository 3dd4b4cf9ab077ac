"""Every limit and default budget. Limits keep a job from running out of memory or time.

tests/cli/test_limits.py tries input past them, with memory capped at 2 GB.
"""

CARDS = 1_000
PLAYERS = 8
COUNT = 10**18  # any typed count; twice this still fits a 64-bit integer
CHANCE_DENOMINATOR = 10**36
CERTIFICATE_BYTES = 200_000_000
THREADS_PER_CORE = 4  # more gain nothing, and each reserves memory for its stack
RULES_FILE_BYTES = 100_000
DEAL_BYTES = 1_000_000  # on standard input
UNPACKED_BYTES = 1_000_000_000  # of a results file that is gzipped or piped

DEFAULT_GAMES = 100_000
DEFAULT_MAX_ROUNDS = 10_000_000
FIRST_PROOF = 8_000  # rounds before a game is first tested for a pattern that repeats for ever
STALEMATE_ROUNDS = 100_000  # for which a sample plays a stalemate, in case that shows its period
TRACED_STALEMATE = 1_000  # rounds that are shown of one that has no known period
EXPLAINED_ROUNDS = 1_000_000  # that an explanation or a certificate replays
LONG_TRACE = 2_000_000  # bytes, past which a trace is announced, and is kept off a terminal
DRAWN_ROUNDS = 200_000
PAGE_ROUNDS, PAGE_CARDS = 4_000, 400_000  # that a web page holds: rounds, and rounds times cards

CENSUS_DEALS = 2 * 10**12
COUNTED_DEALS = 2**63 - 1  # with a checkpoint or a cluster; no count in a census exceeds its deals
CYCLES = 2_000_000  # told apart; with more, `exact` leaves their count out
TRACED_DEALS, TRACED_LOOPS = 10**9, 10**7  # `exact` counts no cycles once both are passed
SWEEP_DECKS = 100
ONE_PASS_CARDS = 104
LOCK_CARDS = 104  # past this, `explain` lists the locks without counting their states
COMPARED_PAIRS = 1_000
CHANGES_GAMES, CHANGES_MAX_ROUNDS = 10_000, 20_000  # the defaults of `compare --changes`
SMALLER_DECKS = 5  # that it tries, each a rank short of the last

SAVE_SECONDS = 20  # between two checkpoints
CONNECT_SECONDS = 5
CHUNK_SECONDS = 300  # before a cluster is taken to be lost

# The chains that `exact` solves. An edge is a transition.
CHAIN_CARDS = 60
CHAIN_STARTS = 50_000  # splits of the deck into two unordered hands
CHAIN_STATES = 5_000_000
CHAIN_EDGES = 60_000_000
CHAIN_WAYS = 200_000_000  # that a round can go, over all states
# A deck with more orders than this has a small chain only in special cases, so look briefly.
LARGE_DECK_ORDERS = 100_000_000
LARGE_DECK_WAYS = 1_000_000

# Shuffled hands. A split is a way to share out the cards, and 40 cards have 5**10.
SPLITS = 10_000_000
SPLIT_CARDS = 104  # the proof's bound on underflow relies on this
SPLIT_MEAN_WIDTH = 1e-6  # between proved bounds on the mean length
# Ways that a round can go: for the chain to be stored by choice, and when nothing else will do.
SMALL_SPLIT_WAYS, STORED_SPLIT_WAYS = 10_000_000, 100_000_000

DEAL_ROWS = 2_000_000  # that `exact --out` writes

# The rational solver's budgets: when it is chosen, and when it is asked for by name. Its work is
# the estimated bits of the answer, times the size of the matrix left after elimination.
RATIONAL_EDGES = 150_000
RATIONAL_WORK = 2 * 10**10
FORCED_RATIONAL_EDGES = 1_000_000
FORCED_RATIONAL_WORK = 10**12

CERTIFIED_WIDTH = 1e-9  # between proved bounds

SYMBOLIC_EDGES = 30_000
SYMBOLIC_WORK = 10**8  # bits of polynomial handled

# A chain's distribution of length: rounds listed, and transitions times rounds.
LENGTHS = 5_000
LENGTH_WORK = 3 * 10**8
FORCED_LENGTHS = 100_000
FORCED_LENGTH_WORK = 10**11
FRACTION_LENGTH_WORK = 10**10  # transitions times rounds squared, as the digits grow too
# A chain under a cap: transitions times rounds. Fractions count once more for each 1,000 bits.
CAPPED_FRACTION_WORK, FORCED_CAPPED_FRACTION_WORK = 10**6, 10**8
CAPPED_FLOAT_WORK = 10**11
CLOSED_CLASSES = 100  # that are listed with a witness

# Chains on ordered states, to print, draw or export.
TEXTBOOK_STATES = 500
TEXTBOOK_TRANSITIONS = 50_000
PRINTED_STATES = 100  # past this, a square matrix is too long to read as text or LaTeX
DRAWN_STATES = 80
DRAWN_CARDS = 12
BASIN_DEALS = 5_040  # past this or the next, `exact --plot` does not draw where deals lead
BASIN_STATES = 20_000
EXPORT_DEALS = 125_000
EXPORT_STATES = 500_000
ORDERED_CARDS = 6_000_000  # over all states, so a long deal is allowed fewer states
MATRIX_TRANSITIONS = 30_000_000  # in .npz, .drn or Python
GRAPH_TRANSITIONS = 500_000  # readers of these formats keep an object for each
ORDERED_WAYS = 2_000_000  # that a round can go, over all states
BRIEF_WAYS = 100_000  # the same, for one round, or where the deck's size makes success unlikely

# Games that users write as a function, and War for more than two players. Bytes are counted as if
# no two parts were shared.
CUSTOM_GAMES, CUSTOM_MAX_ROUNDS = 10_000, 100_000  # the defaults for a sample
CUSTOM_STATES, CUSTOM_BYTES = 1_000_000, 600_000_000
CUSTOM_STATE_BYTES, CUSTOM_STATE_DEPTH = 100_000, 200
CUSTOM_WAYS, CUSTOM_ROUND_WAYS = 3_000_000, 50_000  # over all states, and for one
CUSTOM_CHOICES, CUSTOM_SAMPLED_CHOICES = 500, 100_000  # in one round
CUSTOM_OUTCOMES = 1_000

# Checking other simulators.
DEFAULT_LEVEL = "1%"
DEFAULT_TOLERANCE = "5%"
DEFAULT_TIMEOUT = 20  # seconds that a user's program may go without answering
CLAIMS_FILE_BYTES = 1_000_000
ROW_CHARACTERS = 4_000_000  # in one line or JSON record of a results file
WORKBOOK_BYTES = 250_000_000  # unpacked; a sheet is held in memory
WORKBOOK_CELLS = 10_000_000  # with the empty ones before a sheet's last row and column
JSON_CHARACTERS = 50_000_000  # unless it is JSON Lines, as it is held in memory
FIGURE_LINES = 100_000  # that a log keeps from after its last game
COLUMNS = 10_000
RUNS = 10_000  # in one claims file or table of totals
QUICK_CENSUS_DEALS = 10**8  # within the quick limits, `validate` and `compare` use exact odds
QUICK_CENSUS_WORK = 2 * 10**10  # in `compare`: deals times cards squared
REPLAYED_WORK = 20  # how many times as much a census is with a cap or wars
QUICK_STEP_DEALS, QUICK_RANDOM_STEP_DEALS = 35_000, 700  # with more than two players
QUICK_CHAIN_DEALS = 120_000
REFERENCE_GAMES = (100_000, 4_000_000)  # four times the games claimed, kept within these
FORCED_REFERENCE_GAMES = 50_000_000
REFERENCE_ROUNDS = 10**10  # over all the games of one reference
PROBE_ROUNDS = 50_000  # a user's program gets no deal that takes longer to decide
PROGRAM_GAMES = 1_000_000
# Without --games, --run plays enough for a verdict, and up to RUN_GAMES within RUN_SECONDS.
RUN_GAMES, RUN_SECONDS = 10_000, 15
RUN_GAME_BYTES = 50_000_000  # printed without ending a game
RUN_BYTES = 2_000_000_000  # printed in all
RUN_KEY_PRESSES = 100_000  # in one run
READINGS = 32  # of one input, that are judged before the user is asked instead
EXCUSE_SECONDS = 10  # spent looking for a flag that would explain a failure
SEARCH_ROUNDS = 100_000  # in one game of a candidate's
SEARCH_GAMES = 1_000_000  # in a candidate's last sample
SEARCH_SECONDS = 120
SEARCH_FITS = 8
SEARCH_FINALS = 24  # candidates given a last sample, for each number of departures

# Constructing loops.
PATTERN_CARDS = 64
PATTERN_FLIPS = 64
CONSTRUCT_SECONDS = 600
SMALL_DECK_DEALS, SMALL_DECK_SECONDS = 10**9, 10  # for a deck that a census settles in moments
BACKWARD_STATES = 3_000  # searched for a fair deal that leads into a constructed cycle
BACKWARD_TRIES = 100_000  # at putting one sorted pot, or the cards lost, back on the table
BASIN_SEARCH = 2_000_000  # states that `basin` visits

# The build-your-own-deck game.
POINTS_CARDS = 200
POINTS_TOTAL = 10_000  # of a deck that is to be found
POINTS_MIXTURE_DECKS = 5_000
POINTS_MIXTURE_WORK = 10**7  # decks times cards squared
POINTS_MIXTURE_BYTES = 10_000_000
POINTS_DIGITS = 4_000  # in a weight as typed, and in the weights' common denominator
POINTS_REPLY_WORK = 5 * 10**9  # cards times total times values worth playing
POINTS_WORD_CARDS = 20  # 20! is the last factorial that fits 63 bits
POINTS_REPLY_DECKS, POINTS_REPLY_PAIRS = 500_000, 5_000_000  # for trying every reply
POINTS_SOLVED_DECKS = 6_000  # in the linear programme; with more, the double oracle takes over
POINTS_LONG_WORK = 10**7  # in place of those three, past 20 cards: pairs times cards squared
POINTS_POOL = 1_000  # decks that the double oracle keeps
POINTS_SECONDS = 60
POINTS_DEGREE, POINTS_CORNERS, POINTS_CURVE_BITS = 12, 50, 128
POINTS_POLYNOMIAL_CHARACTERS = 1_000

# Strategies and tournaments.
WEIGHT = 10**12  # over a common denominator, so that comparing hand and pile fits 64 bits
ENTRANTS = 40
FIRST_BUDGET = 2_000, 50  # rounds for a tournament's game: at least, and for each (cards / 2) ** 2
LONG_GAMES = 20  # if no more of a pairing's games outlast that, they get the default budget
REPLY_GAMES = 10_000_000
CONFIRMING_GAMES = 4_000_000

# Best play.
DECISION_ORDERS = 1_000_000  # of the deck
DECISION_EDGES = 20_000_000
DECISION_RATIONAL_EDGES = 20_000  # past this, fractions are not tried
DECISION_SWEEPS, DECISION_WORK = 200_000, 5 * 10**10  # sweeps, and sweeps times edges
MEMORY_GAMES = 2_000
MEMORY_SEARCH_ROUNDS = 10_000_000  # in the search for one game's win
