-- One row that is overwritten to see whether a write would succeed. It holds nothing.
CREATE TABLE readiness (
    seq    INTEGER PRIMARY KEY CHECK (seq = 1),
    filler BLOB NOT NULL
) STRICT;
