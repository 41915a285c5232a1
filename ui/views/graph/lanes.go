package graph

import (
	"image/color"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/widgets"
	"skerry/ui/widgets/theme"
)

// Nodes are evenly spaced, since a night between two says nothing.
const (
	step       = 40
	laneHeight = 32
	nodeSize   = 22
	axisHeight = 24
	namesWidth = 128
	timeEvery  = 3
)

func markOf(p *theme.Palette, node core.Node) (widgets.Shape, color.NRGBA) {
	switch node.Kind {
	case core.Prompted:
		return widgets.Dot, p.Text
	case core.TurnDone:
		if node.Warning != nil {
			return widgets.Triangle, p.Amber
		}
		return widgets.Tick, p.Green
	case core.TurnFailed:
		return widgets.Triangle, p.Coral
	case core.Interrupted:
		return widgets.Dash, p.Faint
	default:
		return widgets.Right, p.Dim
	}
}

// lanes has one for each agent: a bar for each turn, and a line wherever work went from one session to another.
func lanes(
	p *theme.Palette,
	nodes []core.Node,
	open func(session string, seq int64),
) (fyne.CanvasObject, *container.Scroll) {
	var agents []string
	names := widgets.Column(0)
	for _, node := range nodes {
		if !slices.Contains(agents, node.Agent) {
			agents = append(agents, node.Agent)
			names.Add(widgets.AtLeast(0, laneHeight, widgets.Row(8,
				widgets.Chip(p, present.Join(node.Chip)),
				widgets.Grow(widgets.NewText(present.Join(node.Label), widgets.Body, p.Text)),
			)))
		}
	}
	centre := func(i int) fyne.Position {
		return fyne.NewPos((float32(i)+0.5)*step, (float32(slices.Index(agents, nodes[i].Agent))+0.5)*laneHeight)
	}
	width := float32(len(nodes)+1) * step
	height := float32(len(agents)) * laneHeight
	var bars, links, marks []fyne.CanvasObject
	place := func(layer *[]fyne.CanvasObject, object fyne.CanvasObject, at fyne.Position, width, height float32) {
		object.Move(at)
		object.Resize(fyne.NewSize(width, height))
		*layer = append(*layer, object)
	}
	for lane := range agents {
		place(&bars, canvas.NewRectangle(p.Raised), fyne.NewPos(0, (float32(lane)+0.5)*laneHeight), width, 1)
	}
	latest := map[string]int{} // by session
	for i, node := range nodes {
		at := centre(i)
		if before, seen := latest[node.Session]; seen && nodes[before].Kind != core.TurnDone &&
			nodes[before].Kind != core.TurnFailed &&
			nodes[before].Kind != core.Interrupted {
			from := centre(before)
			bar := &canvas.Rectangle{FillColor: p.Raised, CornerRadius: nodeSize / 2}
			place(&bars, bar, from.SubtractXY(nodeSize/2, nodeSize/2), at.X-from.X+nodeSize, nodeSize)
		}
		if peer, seen := latest[node.Relation.Session]; seen {
			links = append(links, &canvas.Line{Position1: centre(peer), Position2: at, StrokeColor: p.Faint, StrokeWidth: 1.5})
		}
		latest[node.Session] = i
		tile := widgets.NewTile(p, container.NewCenter(widgets.NewIcon(markOf(p, node))), func() {
			open(node.Session, node.Seq)
		})
		tile.Name = present.Node(node)
		tile.Tip = tile.Name
		tile.SetTones(p.Raised, p.Hover)
		place(&marks, tile, at.SubtractXY(nodeSize/2, nodeSize/2), nodeSize, nodeSize)
		if i%timeEvery == 0 {
			when := present.Clock(node.At)
			if i == 0 || node.At.YearDay() != nodes[i-timeEvery].At.YearDay() {
				when = present.Join(translations.Date("format.day", node.At.Local()), when)
			}
			label := widgets.NewText(when, widgets.Detail, p.Dim)
			place(&marks, label, fyne.NewPos(at.X-nodeSize/2, height+2), timeEvery*step, 16)
		}
	}
	drawing := container.NewWithoutLayout(slices.Concat(bars, links, marks)...)
	scroll := container.NewHScroll(widgets.AtLeast(width+step, height+axisHeight, drawing))
	chart := widgets.Column(8, legend(p), widgets.Sidebar(namesWidth, names, scroll))
	return widgets.Panel(p.Panel, 10, widgets.Pad(12, 14, chart)), scroll
}

// legend says what the marks in the lanes stand for.
func legend(p *theme.Palette) fyne.CanvasObject {
	row := widgets.Row(4)
	add := func(kind core.EventKind, key string) {
		row.Add(widgets.NewIcon(markOf(p, core.Node{Kind: kind})))
		row.Add(widgets.NewText(translations.T(key)+"  ", widgets.Detail, p.Dim))
	}
	add(core.Prompted, "graph.prompt")
	add(core.TurnDone, "entry.turn-done")
	add(core.TurnFailed, "entry.turn-failed")
	add(core.Interrupted, "entry.interrupted")
	add(core.HandedOff, "graph.passed")
	return row
}
