-- What the user has typed for a session, and has not sent yet.
CREATE TABLE drafts (
    session TEXT PRIMARY KEY,
    at      INTEGER NOT NULL,
    data    TEXT NOT NULL
);

-- The prompts that can be recalled. The id is a digest of the text. The state is 'sent', 'saved' or 'deleted'.
-- A deleted prompt keeps its row, without the text, so that the copy in the log is not offered in its place.
CREATE TABLE prompts (
    id    TEXT PRIMARY KEY,
    at    INTEGER NOT NULL,
    state TEXT NOT NULL,
    text  TEXT NOT NULL
);
