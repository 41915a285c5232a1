package core

// SessionsByID is for looking up many sessions, since each call of [Snapshot.Session] goes through them all.
func (s *Snapshot) SessionsByID() map[string]*Session {
	byID := make(map[string]*Session, len(s.Sessions))
	for i := range s.Sessions {
		byID[s.Sessions[i].ID] = &s.Sessions[i]
	}
	return byID
}
