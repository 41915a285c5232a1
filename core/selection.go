package core

// maxListed is the most ids that a [Restore] lists. A command has to fit in 1 MB.
const maxListed = 1000

// A FileSelection chooses files by their indexes in a [ChangeSet]. Chosen and Forced have one bit for each file.
type FileSelection struct {
	// Listing is a hash of the set's files. It keeps the indexes from being applied to a set that has changed.
	Listing string `json:"listing"`
	Chosen  []byte `json:"chosen"`
	Forced  []byte `json:"forced"`
}

// NewRestore returns the action that restores the chosen files of a set. It forces only the doubts that the set shows,
// so a file that has gained a doubt since then stops the restore.
func NewRestore(scope Scope, listed []ChangedFile, chosen func(ChangedFile) bool) Restore {
	action := Restore{Scope: scope}
	size := (len(listed) + 7) / 8
	picks := &FileSelection{Listing: listingOf(listed), Chosen: make([]byte, size), Forced: make([]byte, size)}
	for i, file := range listed {
		if !chosen(file) {
			continue
		}
		if file.Doubt != "" {
			action.Forced = append(action.Forced, file.ID)
			setBit(picks.Forced, i)
		} else {
			action.Files = append(action.Files, file.ID)
			setBit(picks.Chosen, i)
		}
	}
	if len(action.Files)+len(action.Forced) > maxListed {
		return Restore{Scope: scope, Picks: picks}
	}
	return action
}

// Wanted returns the ids of the files to restore, each mapped to whether it is forced.
func (a Restore) Wanted(listed []ChangedFile) (map[string]bool, error) {
	wanted := map[string]bool{}
	for _, id := range a.Files {
		wanted[id] = false
	}
	for _, id := range a.Forced {
		wanted[id] = true
	}
	if a.Picks == nil {
		return wanted, nil
	}
	if a.Picks.Listing != listingOf(listed) {
		return nil, NewMessage("changes.noFile")
	}
	for i, file := range listed {
		forced := hasBit(a.Picks.Forced, i)
		if forced || hasBit(a.Picks.Chosen, i) {
			wanted[file.ID] = forced
		}
	}
	return wanted, nil
}

// listingOf returns the value of [FileSelection.Listing] for these files.
func listingOf(listed []ChangedFile) string {
	ids := make([]string, len(listed))
	for i, file := range listed {
		ids[i] = file.ID
	}
	return Digest(ids...)
}

func setBit(bits []byte, i int) { bits[i/8] |= 1 << (i % 8) }

func hasBit(bits []byte, i int) bool {
	return i/8 < len(bits) && bits[i/8]&(1<<(i%8)) != 0
}
