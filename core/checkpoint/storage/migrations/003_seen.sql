-- The changes that the user has marked as seen. A file has a row for each pair of versions that was compared.
CREATE TABLE seen (
    id      INTEGER PRIMARY KEY,
    session TEXT NOT NULL,
    path    BLOB NOT NULL,
    before  BLOB NOT NULL,
    after   BLOB NOT NULL,
    ignored INTEGER NOT NULL,
    UNIQUE (session, path, before, after)
);
