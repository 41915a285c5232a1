package present

import "skerry/core"

// Update says what is known of newer releases.
func Update(u core.Update) string {
	switch {
	case u.Version != "":
		return t("update.available", "Version", u.Version)
	case u.CheckedAt.IsZero():
		return t("update.unchecked")
	}
	return t("update.latest")
}
