package store

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"skerry/core"
	"skerry/core/store/database"
)

func randomText(random *rand.Rand, length int) string {
	alphabet := []rune("abcdefgHIJ  \n\"%_é登录错誤あ")
	letters := make([]rune, length)
	for i := range letters {
		letters[i] = alphabet[random.IntN(len(alphabet))]
	}
	return string(letters)
}

// plainSearch returns the seqs that a search should find, by reading every entry.
func plainSearch(log []core.Entry, query string, limit int) (seqs []int64) {
	for _, entry := range log {
		lacks := func(term string) bool { return !strings.Contains(entry.Text, term) }
		if len(seqs) < limit && !slices.ContainsFunc(strings.Fields(strings.ToLower(query)), lacks) {
			seqs = append(seqs, entry.Seq)
		}
	}
	return seqs
}

func checkSearches(t *testing.T, s *Store, random *rand.Rand) {
	t.Helper()
	rows, err := s.reader.Query("SELECT seq, data FROM events ORDER BY at DESC, seq DESC")
	must(t, err)
	defer rows.Close()
	var log []core.Entry
	for rows.Next() {
		var entry core.Entry
		must(t, rows.Scan(&entry.Seq, database.JSON(&entry)))
		entry.Text = strings.ToLower(entry.Text)
		log = append(log, entry)
	}
	must(t, rows.Err())
	for length := range 7 {
		query := "a" + randomText(random, length)
		limit := 1 + random.IntN(20)
		hits, err := s.Search(t.Context(), core.Search{Text: query, Limit: limit})
		must(t, err)
		var got []int64
		for _, hit := range hits {
			got = append(got, hit.Seq)
		}
		if want := plainSearch(log, query, limit); !slices.Equal(got, want) {
			t.Fatalf("%q finds %v, not %v", query, got, want)
		}
	}
}

func TestASearchFindsWhatReadingEverythingWouldWhateverHappensToTheLog(t *testing.T) {
	s := inMemory(t)
	random := rand.New(rand.NewPCG(1, 2))
	someTime := func() time.Time { return noon.Add(time.Duration(random.IntN(1000)) * time.Minute) }
	mostBlocks := 0
	for step := range 12 {
		var changes core.StoreBatch
		from := someTime()
		for n := range 40 {
			changes.Entries = append(changes.Entries, core.Entry{
				Session: fmt.Sprint(step % 3), Kind: core.NoteLeft, At: from.Add(time.Duration(n) * time.Minute),
				Text: randomText(random, random.IntN(1200)),
			})
		}
		must(t, s.Save(changes))
		must(t, s.IndexAll(t.Context()))
		var err error
		switch step % 4 {
		case 0:
			_, err = s.writer.Exec(`UPDATE events SET data = '{"text":"aa ab"}' WHERE seq % 50 = ?`, step)
		case 1:
			err = s.Save(core.StoreBatch{Rewinds: []core.Rewind{{Session: "0", To: someTime()}}})
		case 2: // the next entries get these numbers again
			_, err = s.writer.Exec("DELETE FROM events WHERE seq > (SELECT max(seq) - 60 FROM events)")
		case 3:
			err = s.Forget(t.Context(), noon.Add(time.Duration(10*step)*time.Minute))
		}
		must(t, err)
		checkSearches(t, s, random)
		var blocks int
		must(t, s.reader.QueryRow("SELECT count(newest) FROM blocks").Scan(&blocks))
		mostBlocks = max(mostBlocks, blocks)
	}
	if mostBlocks < 4 {
		t.Errorf("the index never had more than %d blocks", mostBlocks)
	}
}

func TestTheIndexLosesATextAsSoonAsTheLogDoes(t *testing.T) {
	s := inMemory(t)
	holders := func() (count int) {
		row := s.reader.QueryRow("SELECT count(*) FROM blocks WHERE instr(texts, CAST('secret' AS BLOB))")
		must(t, row.Scan(&count))
		return count
	}
	kinds := []core.EventKind{core.Prompted, core.Replied, core.NoteLeft, core.ToolStarted, core.FilesChanged}
	for _, kind := range kinds {
		for _, change := range []string{"UPDATE events SET data = '{}'", "DELETE FROM events"} {
			text := strings.Repeat("secret ", blockBytes/6)
			entry := core.Entry{Session: "s", Kind: kind, At: noon, Text: text, Call: core.Call{Command: text}}
			must(t, s.Save(core.StoreBatch{Entries: []core.Entry{entry}}))
			must(t, s.IndexAll(t.Context()))
			before := holders()
			_, err := s.writer.Exec(change)
			must(t, err)
			if after := holders(); before != 1 || after != 0 {
				t.Errorf("%s was in %d blocks, and after %q in %d", kind, before, change, after)
			}
		}
	}
}

func TestASearchWithTitlesFindsEveryWordInATitleProjectOrBranchInAnyCase(t *testing.T) {
	s := inMemory(t)
	for id, names := range map[string][2]string{"fence": {"Größe ÄNDERN", "paint"}, "gate": {"Oil the gate", "main"}} {
		var record core.SessionRecord
		record.ID = id
		record.Title = names[0]
		record.Branch = names[1]
		record.Project = "garden"
		must(t, s.Save(core.StoreBatch{Sessions: []core.SessionRecord{record}}))
	}
	for q, want := range map[core.Search]int{
		{Text: "ändern PAINT garden", Titles: true}: 1,
		{Text: "garden", Titles: true}:              2,
		{Text: "gate paint", Titles: true}:          0,
		{Text: "garden"}:                            0,
	} {
		hits, err := s.Search(t.Context(), q)
		if err != nil || len(hits) != want {
			t.Errorf("%+v finds %+v, %v", q, hits, err)
		}
	}
}
