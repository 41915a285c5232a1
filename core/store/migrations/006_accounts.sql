-- The folders that agents have been seen to keep their accounts in.
CREATE TABLE accounts (
    agent  TEXT NOT NULL,
    folder TEXT NOT NULL,
    PRIMARY KEY (agent, folder)
) WITHOUT ROWID;

-- Which transcript each model response is counted for, since a fork repeats its parent's. Both are hashes.
CREATE TABLE responses (
    id         INTEGER PRIMARY KEY,
    transcript INTEGER NOT NULL,
    at         INTEGER NOT NULL
);

-- Another agent's work in a checkout is found without reading all of its sessions.
ALTER TABLE sessions ADD COLUMN agent TEXT NOT NULL DEFAULT '';
UPDATE sessions SET agent = coalesce(data ->> 'agent', '');
DROP INDEX checkouts;
CREATE INDEX checkouts ON sessions (root, agent, heard_at, repository);

-- A session in a worktree is named after its repository.
UPDATE sessions SET data = json_set(data, '$.project', project_name(repository)) WHERE repository NOT IN ('', root);

-- Codex's transcripts in which no prompt was found are read again.
DELETE FROM transcripts WHERE session IN (
    SELECT id FROM sessions WHERE agent = 'codex' AND NOT live
        AND NOT EXISTS (SELECT 1 FROM events WHERE events.session = sessions.id AND kind IN ('prompted', 'replied'))
);
