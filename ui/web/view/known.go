package view

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"time"

	"skerry/core"
)

const (
	// maxKnown bounds the answers that are kept.
	maxKnown = 200
	// askAgainAfter is how long a query that has failed is left alone.
	askAgainAfter = 5 * time.Second
)

// A knownAnswer is the latest answer to a query that a view can be drawn without.
type knownAnswer struct {
	value    any // a pointer, or nil until the first answer has come
	err      error
	failedAt time.Time
	version  string
	asking   bool
}

// recall stores a query's latest answer in what into points to, and reports whether there is one. It never waits for
// the link. If the answer is from another version of the snapshot, it asks again in the background, and the home is
// drawn again afterwards.
func (v *Views) recall(query core.Query, into any, version ...any) (found bool, err error) {
	body, _ := json.Marshal(query)
	key := query.QueryName() + string(body)
	v.mu.Lock()
	defer v.mu.Unlock()
	if len(v.known) > maxKnown {
		clear(v.known)
	}
	if v.known[key] == nil {
		v.known[key] = &knownAnswer{}
	}
	known := v.known[key]
	wanted := fmt.Sprintln(version...)
	failedLongAgo := known.err != nil && time.Since(known.failedAt) > askAgainAfter
	if !known.asking && (known.version != wanted || failedLongAgo) {
		known.asking = true
		known.version = wanted
		go v.fetch(query, known)
	}
	if known.value != nil {
		reflect.ValueOf(into).Elem().Set(reflect.ValueOf(known.value).Elem())
	}
	return known.value != nil, known.err
}

func (v *Views) fetch(query core.Query, known *knownAnswer) {
	answer := query.NewAnswer()
	err := v.client.Ask(context.Background(), query, answer)
	v.mu.Lock()
	defer v.mu.Unlock()
	known.asking = false
	known.err = err
	known.failedAt = time.Now()
	if err == nil {
		known.value = answer
	}
	core.SendLatest(v.fetched, struct{}{})
}
