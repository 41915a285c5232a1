//go:build !js

package translations

import (
	"embed"
	"encoding/json"
	"strconv"
	"sync"

	"github.com/jeandeaual/go-locale"
	"github.com/nicksnyder/go-i18n/v2/i18n"
	"golang.org/x/text/language"
)

//go:embed *.json
var catalogues embed.FS

// Catalogue gives a language's file.
func Catalogue(code string) []byte {
	data, _ := catalogues.ReadFile(code + ".json")
	return data
}

// FollowSystem is [Prefer] for this system's locales.
func FollowSystem() {
	locales, _ := locale.GetLocales() // with none, it is English
	Prefer(locales...)
}

// A catalogue has each text as JSON still, since a command needs only a few.
type catalogue struct {
	texts map[string]json.RawMessage
	// forms answers with the name of a count's plural form.
	forms *i18n.Localizer
}

// loaded reads a catalogue when it is first used.
var loaded = func() map[string]func() catalogue {
	all := map[string]func() catalogue{}
	for _, l := range Languages {
		all[l.Code] = sync.OnceValue(func() catalogue { return load(l.Code) })
	}
	return all
}()

const formID = "form"

func load(code string) catalogue {
	var texts map[string]json.RawMessage
	_ = json.Unmarshal(Catalogue(code), &texts) // tests hold that each is whole
	tag := language.Make(code)
	bundle := i18n.NewBundle(tag)
	bundle.MustAddMessages(tag, &i18n.Message{ID: formID, One: "one", Few: "few", Many: "many", Other: "other"})
	return catalogue{texts: texts, forms: i18n.NewLocalizer(bundle, code)}
}

// lookUp gives the text for key, in the plural form for count if it has forms, or "".
func lookUp(key, count string) string {
	current := loaded[Current()]()
	var text string
	if json.Unmarshal(current.texts[key], &text) == nil {
		return text
	}
	var forms map[string]string
	_ = json.Unmarshal(current.texts[key], &forms) // an unknown key has none
	number, err := strconv.Atoi(count)
	if err != nil {
		return forms["other"]
	}
	form, _ := current.forms.Localize(&i18n.LocalizeConfig{MessageID: formID, PluralCount: number})
	return forms[form]
}
