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

// Catalogue returns the JSON file of the language with this code.
func Catalogue(code string) []byte {
	data, _ := catalogues.ReadFile(code + ".json")
	return data
}

// FollowSystem calls [Prefer] with this system's locales.
func FollowSystem() {
	locales, _ := locale.GetLocales() // without locales, the language is English
	Prefer(locales...)
}

// A catalogue holds the texts of one language.
type catalogue struct {
	// texts are decoded only when they are looked up, since a command needs only a few of them.
	texts map[string]json.RawMessage
	// forms has one message, formID, whose text for any count is the name of that count's plural form.
	forms *i18n.Localizer
}

// loaders has a function for each language's code, which reads that catalogue at its first call.
var loaders = func() map[string]func() catalogue {
	all := map[string]func() catalogue{}
	for _, l := range Languages {
		all[l.Code] = sync.OnceValue(func() catalogue { return load(l.Code) })
	}
	return all
}()

const formID = "form"

func load(code string) catalogue {
	var texts map[string]json.RawMessage
	_ = json.Unmarshal(Catalogue(code), &texts) // the tests check that every catalogue is valid
	tag := language.Make(code)
	bundle := i18n.NewBundle(tag)
	bundle.MustAddMessages(tag, &i18n.Message{ID: formID, One: "one", Few: "few", Many: "many", Other: "other"})
	return catalogue{texts: texts, forms: i18n.NewLocalizer(bundle, code)}
}

// lookUp returns the text for key, or "" if there is none. If the text has plural forms, count chooses one.
func lookUp(key, count string) string {
	loader := loaders[Current()]
	current := loader()
	var text string
	if json.Unmarshal(current.texts[key], &text) == nil {
		return text
	}
	var forms map[string]string
	_ = json.Unmarshal(current.texts[key], &forms) // an unknown key leaves forms empty
	number, err := strconv.Atoi(count)
	if err != nil {
		return forms["other"]
	}
	form, _ := current.forms.Localize(&i18n.LocalizeConfig{MessageID: formID, PluralCount: number})
	return forms[form]
}
