CREATE TABLE meta (
    key   TEXT PRIMARY KEY,
    value TEXT NOT NULL
) WITHOUT ROWID;

INSERT INTO meta VALUES ('machine', lower(hex(randomblob(16))));

-- Times are milliseconds since 1970. A data column holds JSON.
CREATE TABLE sessions (
    id         TEXT PRIMARY KEY,
    started_at INTEGER NOT NULL,
    live       INTEGER NOT NULL,
    data       TEXT NOT NULL
);
CREATE INDEX live_sessions ON sessions (started_at) WHERE live;

CREATE TABLE events (
    seq     INTEGER PRIMARY KEY,
    session TEXT NOT NULL,
    at      INTEGER NOT NULL,
    kind    TEXT NOT NULL,
    request TEXT,
    data    TEXT NOT NULL
);
CREATE INDEX events_by_session ON events (session);
CREATE INDEX requests ON events (seq) WHERE request IS NOT NULL;

CREATE TABLE bodies (
    seq  INTEGER PRIMARY KEY,
    at   INTEGER NOT NULL,
    size INTEGER NOT NULL,
    data TEXT NOT NULL
);

CREATE TABLE decisions (
    request     TEXT PRIMARY KEY,
    session     TEXT NOT NULL,
    at          INTEGER NOT NULL,
    outcome     TEXT NOT NULL,
    verdict     TEXT NOT NULL,
    habit       TEXT,
    data        TEXT NOT NULL
);
CREATE INDEX open_decisions ON decisions (at) WHERE outcome = 'open';
CREATE INDEX habits ON decisions (habit) WHERE habit IS NOT NULL;
