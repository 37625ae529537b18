package ui

import (
	"slices"

	"github.com/dsh-vision/dsh-vision/internal/text"
)

const gap = 2

// Table prints rows in aligned columns under a header, which may be nil. When
// the columns do not fit, the widest gives way, and a cell that overflows it
// pushes the rest of its row to the next line. Nothing is cut off.
func (p *Printer) Table(header []string, rows [][]Cell) {
	if header != nil {
		titles := make([]Cell, len(header))
		for i, title := range header {
			titles[i] = Cell{title, Faint}
		}
		rows = append([][]Cell{titles}, rows...)
	}
	widths := columnWidths(rows)
	for _, row := range rows {
		at, start := 0, gap
		for i, cell := range row {
			if shown := text.Safe(cell.Text); shown != "" {
				if at >= start {
					p.write(Plain, "\n")
					at = 0
				}
				p.pad(start - at)
				p.write(cell.Tone, shown)
				at = start + width(shown)
			}
			start += widths[i] + gap
		}
		p.write(Plain, "\n")
	}
}

func columnWidths(rows [][]Cell) []int {
	var widths []int
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			// The last cell of a short row spans the columns that the row lacks.
			if i < len(row)-1 || len(row) >= len(rows[0]) {
				widths[i] = max(widths[i], width(text.Safe(cell.Text)))
			}
		}
	}
	total := 0
	for _, w := range widths {
		total += gap + w
	}
	if excess := total - Width; excess > 0 {
		const narrowest = 12
		widest := slices.Index(widths, slices.Max(widths))
		widths[widest] = min(widths[widest], max(widths[widest]-excess, narrowest))
	}
	return widths
}
