package translations

import (
	"strings"
	"time"
)

// Date writes a time by the layout under key, which is one of package time's, with this language's names for months and weekdays.
func Date(key string, at time.Time) string {
	layout := T(key)
	// The names go in afterwards, or their letters could be taken for a part of the layout.
	marked := strings.NewReplacer("January", "\x01", "Jan", "\x02", "Monday", "\x03", "Mon", "\x04").Replace(layout)
	name := func(list string, n int) string { return append(strings.Split(T(list), ","), make([]string, n)...)[n] }
	month := int(at.Month()) - 1
	day := int(at.Weekday())
	return strings.NewReplacer("\x01", name("names.months", month), "\x02", name("names.monthsShort", month), "\x03", name("names.weekdays", day), "\x04", name("names.weekdaysShort", day)).
		Replace(at.Format(marked))
}
