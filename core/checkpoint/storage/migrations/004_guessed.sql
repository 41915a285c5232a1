-- A change is guessed when only its time speaks for the session: the command that ran did not name the file.
ALTER TABLE changes ADD COLUMN guessed INTEGER NOT NULL DEFAULT 0;
