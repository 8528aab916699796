"""Input past these limits is refused at once. They stand well above what real use brings."""

TURN_CHARACTERS = 1_000_000
ID_CHARACTERS = 10_000
WHOLE_FILE_BYTES = 512 * 2**20
UNPACKED_BYTES = 2**30
DOCUMENT_BYTES = 64 * 2**20
TABLE_CELLS = 30_000_000
MODEL_BYTES = 4 * 2**30
NESTING = 100
AUDIO_SECONDS = 12 * 3600
CONTEXT_TURNS = 16

# The state of a live conversation keeps within these, and drops the oldest first.
STATE_ITEMS = 12
STATE_TEXT_CHARACTERS = 200
REPAIR_TURNS = 8
