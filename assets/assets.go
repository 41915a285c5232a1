// Package assets holds the puffin and the typefaces.
package assets

import "embed"

// Pose is one of the puffin's moods.
type Pose string

// The poses.
const (
	Asleep   Pose = "asleep"
	Watching Pose = "watching"
	Alert    Pose = "alert"
	Pleased  Pose = "pleased"
	Worried  Pose = "worried"
)

//go:embed puffin/*.svg
var puffins embed.FS

// The typefaces are Inter and Noto Sans Mono, under the licence in the fonts folder.
var (
	//go:embed fonts/Inter-Regular.otf
	Regular []byte
	//go:embed fonts/Inter-SemiBold.otf
	SemiBold []byte
	// Fyne cuts the foot off its own monospace font, so that "a_b" reads as "a b".
	//go:embed fonts/NotoSansMono-Regular.ttf
	Mono []byte
)

// SVG gives the puffin in this pose.
func (p Pose) SVG() []byte {
	svg, _ := puffins.ReadFile("puffin/" + string(p) + ".svg")
	return svg
}
