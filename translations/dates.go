package translations

import (
	"strings"
	"time"
)

// Date formats a time with the layout that the catalogue has under key. The layout is in the form of package time,
// and months and weekdays get their names in the current language.
func Date(key string, at time.Time) string {
	// Marks stand in for the names while the time is formatted.
	// Otherwise the letters of a name could be taken for a part of the layout.
	const (
		monthMark        = "\x01"
		shortMonthMark   = "\x02"
		weekdayMark      = "\x03"
		shortWeekdayMark = "\x04"
	)
	toMarks := strings.NewReplacer(
		"January", monthMark,
		"Jan", shortMonthMark,
		"Monday", weekdayMark,
		"Mon", shortWeekdayMark,
	)
	month := int(at.Month()) - 1
	weekday := int(at.Weekday())
	toNames := strings.NewReplacer(
		monthMark, listItem("names.months", month),
		shortMonthMark, listItem("names.monthsShort", month),
		weekdayMark, listItem("names.weekdays", weekday),
		shortWeekdayMark, listItem("names.weekdaysShort", weekday),
	)
	layout := toMarks.Replace(T(key))
	return toNames.Replace(at.Format(layout))
}

// listItem returns item n of the comma-separated list under key, or "" if the list is too short.
func listItem(key string, n int) string {
	items := strings.Split(T(key), ",")
	if n >= len(items) {
		return ""
	}
	return items[n]
}
