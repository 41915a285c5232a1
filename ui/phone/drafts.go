package phone

import (
	"context"
	"encoding/json"
	"slices"
	"sync"

	"fyne.io/fyne/v2"

	"skerry/core"
)

// The keys of what the user has written, in the app's preferences.
const (
	draftsKey = "drafts"
	taskKey   = "task"
)

// A draftKeeper is a client that keeps drafts on the phone, which has no core of its own to keep them.
type draftKeeper struct {
	core.Client
	preferences fyne.Preferences
	mu          sync.Mutex
}

func (k *draftKeeper) drafts() (drafts []core.Draft) {
	_ = json.Unmarshal([]byte(k.preferences.String(draftsKey)), &drafts) // at first there are none
	return drafts
}

// Ask implements [core.Client].
func (k *draftKeeper) Ask(ctx context.Context, query core.Query, answer any) error {
	if _, isDrafts := query.(core.Drafts); !isDrafts {
		return k.Client.Ask(ctx, query, answer)
	}
	*answer.(*[]core.Draft) = k.drafts()
	return nil
}

// Send implements [core.Client].
func (k *draftKeeper) Send(ctx context.Context, command core.Command) error {
	save, isSave := command.Action.(core.SaveDraft)
	if !isSave {
		return k.Client.Send(ctx, command)
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	drafts := slices.DeleteFunc(k.drafts(), func(d core.Draft) bool { return d.Session == save.Draft.Session })
	if !save.Draft.Empty() {
		drafts = append(drafts, save.Draft)
	}
	text, err := json.Marshal(drafts)
	if err == nil {
		k.preferences.SetString(draftsKey, string(text))
	}
	return err
}
