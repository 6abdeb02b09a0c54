"""Small mazes that hold a trap too rare to find by chance in every draw.

Each has a right way and a rival that a flawed search prefers. They are never turned or mirrored:
that would change the letters, and each group is balanced over letters and directions.
"""

from typing import NamedTuple

from rolling import Puzzle


class Pattern(NamedTuple):
    drawing: str
    way: str
    rival: str


def parsed(drawing: str) -> Puzzle:
    """Read rows between slashes, in which # is a wall, B the ball and H the hole."""
    rows = drawing.split("/")
    where = {mark: (r, c) for r, row in enumerate(rows) for c, mark in enumerate(row)}
    return Puzzle([[int(mark == "#") for mark in row] for row in rows], where["B"], where["H"])


CELLS_AGAINST_MOVES = (
    # The rival has fewer moves and starts its last roll sooner, and the right way's last roll
    # would go on well past the hole.
    Pattern("..#/.../.../B../#H./#..", "rdlu", "urd"),
    Pattern("..../H.#./.#B./.#../..../....", "ruld", "dlu"),
    # The rival wins if every move costs one cell too many.
    Pattern(".....#/..#.../..##../B#..../...#H.", "drurdl", "urd"),
    Pattern("......#/.H...../#....../....#../B......", "uruldr", "rul"),
    # The rival wins if every move costs one cell too few.
    Pattern(".B..../..###./....#./#...H./..#..#", "rdl", "ldrdru"),
)

# In both groups of ties the two ways part on every pair of letters. The right way arrives from
# each side twice: once after the rival, with more moves and a shorter roll, and once before it.
TIES_AT_THE_HOLE = (
    Pattern("#H/../B.", "ru", "uru"),
    Pattern("B.#/..H", "dr", "rdr"),
    Pattern("..#/B../#../H..", "rdl", "urdl"),
    Pattern("#..#/..../..../.B#H", "lurd", "urdrd"),
    Pattern("#.H../..#../..B..", "lurur", "rul"),
    Pattern("...B/.#../...#/H.#.", "dldld", "ld"),
    Pattern("H.../#.../..#./..../##.#/..B.", "ulurul", "urul"),
    Pattern("...#/...#/H#../..../#.../###B", "uldlulu", "ululd"),
    # Nothing but the letters tells these ways apart.
    Pattern("B./.H", "dr", "rd"),
    Pattern(".H/B.", "ru", "ur"),
    # One long roll against two shorter ones.
    Pattern("......H/B....#.", "rur", "ur"),
)

TIES_AT_A_STOP = (
    Pattern("B.#H/....", "dru", "rdru"),
    Pattern("H./#./../B.", "rul", "urul"),
    Pattern("#..#/..../H#B.", "ruld", "uldld"),
    Pattern("#.../..../..H./...#/..../#..B", "lurdl", "ulurdl"),
    Pattern("...B/.#../...#/.H#.", "dldldr", "ldr"),
    Pattern("..../H.../..../#.#./..#./..B.", "luruld", "ruld"),
    Pattern("..##/..../.#.H/...#/...B/..##", "ldrururd", "lurdrd"),
    Pattern(".B#H../#....#/...#../......", "dlururul", "drulul"),
)

# The ball lies under a wall in the last row, so a corridor can lead to it from below.
LATE_TIE_AT_THE_HOLE = Pattern("#.H../..#../..B..", "lurur", "rul")
LATE_TIE_AT_A_STOP = Pattern("..../H.../..../#.#./..#./..B.", "luruld", "ruld")

OVERTAKEN_STOPS = (
    # The rival is earlier in the alphabet, so it wins if its stale queue entry borrows the right
    # way's length. Whether that happens in a plain queue depends on the order in which the
    # directions are tried, and these cover all 24 orders.
    Pattern("..#/.../.H./.#B/...", "ulurd", "dlurd"),
    Pattern(".B...#/.#.H../......", "rdrul", "ldrul"),
    Pattern(".B..#H/.#..../..#.../......", "rdru", "ldru"),
    Pattern("#....../...H#B#/......./.#.....", "uldlur", "drulur"),
    Pattern("..#.../..H..#/....B./#...../#..#..", "uldldru", "lurdru"),
    Pattern("#.#..../......./.B#H#../......./.......", "luruld", "druld"),
    Pattern("...B../#...#./...#../..#..#/#..H../......", "rdldrul", "dldrul"),
    Pattern("......#/...H#.#/#....../....B.#/...#..#", "ululdr", "ruldr"),
    # The rival is later in the alphabet, and has left the stop before the right way gets there.
    Pattern("......./..H#.../#...#../..#.B.#", "lululdr", "ruldr"),
    # The rival wins if a stop that gets a shorter way keeps its old place in a priority queue.
    Pattern("..#../...../...../...../#...B/....#/.#..H/.....", "ldrdru", "ldldru"),
    Pattern(".....#./......./.#B#..#/.....H./......./#...#../......./.......", "urdrul", "drul"),
)

# Two of its stops get the same number from row * rows + col, and two from row * (cols - 1) + col.
HOOK = "/".join(("###B" + "." * 26, ".H" + "#" * 27 + ".", "." * 30))
