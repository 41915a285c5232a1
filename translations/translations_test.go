package translations_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"skerry/translations"
)

var (
	placeholder = regexp.MustCompile(`\{\{.*?\}\}`)
	sentence    = regexp.MustCompile(`\b[a-z]{3,} [a-z]{2,} [a-z]{3,}\b`)
)

// forms returns the texts of a catalogue by key and then by plural form. A text without plurals has the one form "".
func forms(t *testing.T, code string) map[string]map[string]string {
	var raw map[string]json.RawMessage
	if err := json.Unmarshal(translations.Catalogue(code), &raw); err != nil {
		t.Fatal(code, err)
	}
	all := map[string]map[string]string{}
	for key, value := range raw {
		var text string
		plural := map[string]string{}
		if json.Unmarshal(value, &plural) != nil && json.Unmarshal(value, &text) == nil {
			plural = map[string]string{"": text}
		}
		all[key] = plural
	}
	return all
}

// placeholders returns the placeholders of a text, sorted and each once.
func placeholders(text string) []string {
	found := placeholder.FindAllString(text, -1)
	slices.Sort(found)
	return slices.Compact(found)
}

// checkTranslation compares the plural forms of one text with those of its English source.
func checkTranslation(t *testing.T, code, key string, translated, source map[string]string) {
	t.Helper()
	english := source[""] + source["other"]
	for form, text := range translated {
		got := placeholders(text)
		likeSingular := form == "one" && slices.Equal(got, placeholders(source["one"]))
		keepsPlaceholders := likeSingular || slices.Equal(got, placeholders(english))
		switch {
		case text == "" || !keepsPlaceholders:
			t.Errorf("%s has %q for %s", code, text, key)
		case text == english && sentence.MatchString(text) && !strings.Contains(text, "skerry "):
			t.Errorf("%s leaves %s in English", code, key)
		case strings.HasSuffix(english, "/n]") != strings.HasSuffix(text, "/n]"):
			t.Errorf("%s changes what Enter answers to %s", code, key)
		}
	}
}

func TestEveryLanguageHasEveryTextWithItsPlaceholdersAndPlurals(t *testing.T) {
	english := forms(t, "en")
	pluralForms := map[string]string{
		"de": "[one other]",
		"es": "[many one other]",
		"fr": "[many one other]",
		"pt": "[many one other]",
		"ru": "[few many one other]",
		"ja": "[other]",
		"zh": "[other]",
	}
	for _, l := range translations.Languages[1:] {
		own := forms(t, l.Code)
		if len(own) != len(english) {
			t.Errorf("%s has %d texts, and English %d", l.Code, len(own), len(english))
		}
		for key, source := range english {
			want := pluralForms[l.Code]
			if source[""] != "" {
				want = "[]" // a list that has only the form ""
			}
			names := fmt.Sprint(slices.Sorted(maps.Keys(own[key])))
			if len(own[key]) == 0 || names != want {
				t.Errorf("%s has %s for %s", l.Code, names, key)
			}
			checkTranslation(t, l.Code, key, own[key], source)
		}
	}
}

func TestPluralsAndDatesFollowTheLanguage(t *testing.T) {
	defer translations.Use(translations.System)
	day := time.Date(2026, time.May, 4, 9, 5, 0, 0, time.UTC)
	for code, want := range map[string]struct{ days, date string }{
		"en": {"1 day,3 days,5 days,21 days", "Monday, 4 May 2026"},
		"ru": {"1 день,3 дня,5 дней,21 день", "4 мая 2026"},
		"de": {"1 Tag,3 Tage", "Montag, 4. Mai 2026"},
		"ja": {"21", "2026年5月4日"},
	} {
		translations.Use(code)
		var days []string
		for _, n := range []int{1, 3, 5, 21} {
			days = append(days, translations.T("privacy.days", "Count", n))
		}
		date := translations.Date("format.date", day)
		if !strings.Contains(strings.Join(days, ","), want.days) || !strings.Contains(date, want.date) {
			t.Errorf("%s has %q and %q", code, days, date)
		}
	}
}

func TestTheFirstKnownLocaleCounts(t *testing.T) {
	for locales, want := range map[string]string{
		"pt_BR.UTF-8":      "pt",
		"sv-SE zh-Hans-CN": "zh",
		"C":                "en",
		"":                 "en",
		"de@euro fr":       "de",
		"en-GB ru":         "en",
	} {
		if got := translations.Match(strings.Fields(locales)...); got != want {
			t.Errorf("%q gives %s", locales, got)
		}
	}
}

func TestAValueIsNeverTakenForAPlaceholder(t *testing.T) {
	got := translations.T("deploy.leftOver", "Cause", "{{.Other}}", "Other", "{{.Cause}} {{.")
	if !strings.Contains(got, "{{.Other}}") || !strings.Contains(got, "{{.Cause}} {{.") {
		t.Errorf("got %q", got)
	}
}

// A message can come from another machine, so its key and its count can be anything.
func TestAnUnknownKeyOrAnOddCountStillGivesText(t *testing.T) {
	for _, count := range []string{"", "-", "1.5", "many", "2"} {
		if got := translations.T("a.newer.key", "Count", count); got != "a.newer.key" {
			t.Errorf("an unknown key gives %q", got)
		}
		if got := translations.T("privacy.days", "Count", count); got != count+" days" {
			t.Errorf("%q gives %q", count, got)
		}
	}
}
