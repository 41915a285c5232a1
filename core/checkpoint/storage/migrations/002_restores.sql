ALTER TABLE changes ADD COLUMN ignored INTEGER NOT NULL DEFAULT 0;
ALTER TABLE changes ADD COLUMN linked INTEGER NOT NULL DEFAULT 0;
-- How far a restore has come with the file: see Progress in turns.go.
ALTER TABLE changes ADD COLUMN progress INTEGER NOT NULL DEFAULT 0;

-- What each turn changed in git's index. An entry is a mode and an object's name, or empty for none.
CREATE TABLE staged (
    turn   INTEGER NOT NULL,
    path   BLOB NOT NULL,
    before TEXT NOT NULL,
    after  TEXT NOT NULL,
    PRIMARY KEY (turn, path)
) WITHOUT ROWID;
