-- The checkouts that Skerry has made, or has given ports to.
CREATE TABLE worktrees (
    path TEXT PRIMARY KEY,
    data TEXT NOT NULL
);

INSERT OR IGNORE INTO worktrees
SELECT data ->> '$.hosting.worktree.path', json_set(data -> '$.hosting.worktree', '$.session', id)
FROM sessions WHERE data ->> '$.hosting.worktree.path' != '';

-- Comments on changed lines that have not been sent yet.
CREATE TABLE comments (
    session TEXT NOT NULL,
    id      TEXT NOT NULL,
    at      INTEGER NOT NULL,
    data    TEXT NOT NULL,
    PRIMARY KEY (session, id)
);

CREATE TABLE pulls (
    session TEXT PRIMARY KEY,
    data    TEXT NOT NULL
);
