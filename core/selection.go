package core

// maxListed is the most ids that a [Restore] lists. A command has to fit in 1 MB.
const maxListed = 1000

// FileSelection chooses files by their places in a [ChangeSet], with one bit for each.
type FileSelection struct {
	// Listing stands for the files of the set, so that the places cannot come to mean others.
	Listing string `json:"listing"`
	Chosen  []byte `json:"chosen"`
	Forced  []byte `json:"forced"`
}

// NewRestore gives the action that restores the chosen files of a set.
// It forces only the doubts that the set shows, so a file that has gained one since stops the restore.
func NewRestore(scope Scope, listed []ChangedFile, chosen func(ChangedFile) bool) Restore {
	action := Restore{Scope: scope}
	size := (len(listed) + 7) / 8
	picks := &FileSelection{Listing: listingOf(listed), Chosen: make([]byte, size), Forced: make([]byte, size)}
	for place, f := range listed {
		switch {
		case !chosen(f):
		case f.Doubt != "":
			action.Forced = append(action.Forced, f.ID)
			setBit(picks.Forced, place)
		default:
			action.Files = append(action.Files, f.ID)
			setBit(picks.Chosen, place)
		}
	}
	if len(action.Files)+len(action.Forced) > maxListed {
		return Restore{Scope: scope, Picks: picks}
	}
	return action
}

// Wanted gives the ids of the files to restore, each with whether it is forced.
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
	for place, f := range listed {
		forced := hasBit(a.Picks.Forced, place)
		if forced || hasBit(a.Picks.Chosen, place) {
			wanted[f.ID] = forced
		}
	}
	return wanted, nil
}

func listingOf(listed []ChangedFile) string {
	ids := make([]string, len(listed))
	for place, f := range listed {
		ids[place] = f.ID
	}
	return Digest(ids...)
}

func setBit(bits []byte, place int) { bits[place/8] |= 1 << (place % 8) }

func hasBit(bits []byte, place int) bool {
	return place/8 < len(bits) && bits[place/8]&(1<<(place%8)) != 0
}
