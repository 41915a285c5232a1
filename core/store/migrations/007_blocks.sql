-- The search index becomes blocks of text, which are far cheaper to write. They are filled in the background.
DROP TABLE words;
DELETE FROM meta WHERE key = 'indexed';

-- A block has the searchable entries after the block before it, up to the seq in last.
-- Newest is the time of its latest entry. A stale block has nothing but last, and is built again.
CREATE TABLE blocks (
    last   INTEGER PRIMARY KEY,
    newest INTEGER,
    filter BLOB,
    texts  BLOB
);
CREATE INDEX blocks_by_time ON blocks (newest);

-- A block never outlives a text that it was built from.
CREATE TRIGGER stale_after_update AFTER UPDATE OF at, data ON events
WHEN old.kind IN ('prompted', 'replied', 'noted', 'tool-started', 'files-changed')
BEGIN
    UPDATE blocks SET newest = NULL, filter = NULL, texts = NULL
    WHERE last = (SELECT min(last) FROM blocks WHERE last >= old.seq) AND newest IS NOT NULL;
END;

CREATE TRIGGER stale_after_delete AFTER DELETE ON events
WHEN old.kind IN ('prompted', 'replied', 'noted', 'tool-started', 'files-changed')
BEGIN
    UPDATE blocks SET newest = NULL, filter = NULL, texts = NULL
    WHERE last = (SELECT min(last) FROM blocks WHERE last >= old.seq) AND newest IS NOT NULL;
END;
