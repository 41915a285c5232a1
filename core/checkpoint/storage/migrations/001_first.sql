-- Times are milliseconds since 1970. Paths are blobs, since a file's name need not be text.
-- A version is 45 bytes, the last 32 of them the SHA-256 of the content: see Version in version.go.

CREATE TABLE contents (
    hash      BLOB PRIMARY KEY,
    stored_at INTEGER NOT NULL,
    data      BLOB NOT NULL -- compressed with Zstandard
);

CREATE TABLE projects (
    id      INTEGER PRIMARY KEY,
    root    BLOB NOT NULL UNIQUE,
    used_at INTEGER NOT NULL
);

-- Each project as it was last seen.
CREATE TABLE files (
    project INTEGER NOT NULL,
    path    BLOB NOT NULL,
    version BLOB NOT NULL,
    stamp   BLOB NOT NULL,
    PRIMARY KEY (project, path)
) WITHOUT ROWID;

CREATE TABLE turns (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    session TEXT NOT NULL,
    number  INTEGER NOT NULL,
    at      INTEGER NOT NULL,
    state   TEXT NOT NULL,
    data    TEXT NOT NULL,
    UNIQUE (session, number)
);

CREATE TABLE changes (
    turn   INTEGER NOT NULL,
    path   BLOB NOT NULL,
    before BLOB NOT NULL,
    after  BLOB NOT NULL,
    doubt  TEXT NOT NULL,
    PRIMARY KEY (turn, path)
) WITHOUT ROWID;
