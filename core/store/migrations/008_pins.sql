-- The few pinned sessions are found without reading all of History.
CREATE INDEX pinned_sessions ON sessions (heard_at) WHERE NOT live AND data ->> 'pinned';
