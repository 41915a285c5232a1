// Package assets embeds the pictures of the puffin, which is Skerry's mascot, and the typefaces.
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
	// Mono replaces Fyne's own monospace font, which Fyne draws cut off at the bottom, so that "a_b" reads as "a b".
	//go:embed fonts/NotoSansMono-Regular.ttf
	Mono []byte
)

// SVG returns the picture of the puffin in this pose.
func (p Pose) SVG() []byte {
	svg, _ := puffins.ReadFile("puffin/" + string(p) + ".svg")
	return svg
}
