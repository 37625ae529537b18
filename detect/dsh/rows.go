package dsh

import (
	"slices"

	"github.com/dsh-vision/dsh-vision/patch/yamldoc"
)

// The packages whose rows decide what is served.
const (
	piAIPackage            = "@deepseek-ai/dsh-llm-pi-ai"
	piAIProviderPackage    = piAIPackage + "/provider"
	deepSeekPackage        = "@deepseek-ai/dsh-llm-deepseek"
	deepSeekKeyPackage     = deepSeekPackage + "-api-key"
	deepSeekAccountPackage = deepSeekPackage + "-account"
	defaultModelPackage    = "@deepseek-ai/dsh-agent-default-model"
	settingsFilePackage    = "@deepseek-ai/dsh-settings-file"
	settingsImportPackage  = "@deepseek-ai/dsh-settings"
)

// Row is a plugin entry once every patch is applied.
type Row struct {
	ID, Name string
	Config   *yamldoc.Node
	// Disabled includes an enclosing group's. Uncertain means that a `!!js`
	// expression decides it; the row then counts as enabled.
	Disabled, Uncertain bool
	// Items are the mappings that inserted and patched the row, in order.
	Items []*yamldoc.Node

	group    bool
	children []*Row
	disabled *yamldoc.Node // as written on the row itself
	decider  *yamldoc.Node // the nearest expression that makes it Uncertain
}

// SkipReason says why dsh passes over a patch item.
type SkipReason int

// The reasons.
const (
	NoID SkipReason = iota
	UnknownID
	WrongName
)

// Skip is a patch item that has no effect. dsh says nothing of it at boot.
type Skip struct {
	Reason SkipReason
	Layer  *Layer
	Index  int
}

// Item is the skipped mapping.
func (s Skip) Item() *yamldoc.Node { return s.Layer.Root.Items[s.Index] }

// Row finds the row that a patch with this id would reach.
func (p *Profile) Row(id string) *Row {
	for _, row := range slices.Backward(p.Rows) {
		if row.ID == id {
			return row
		}
	}
	return nil
}

// composer applies patch items in one pass, as dsh's include plugin does.
type composer struct {
	root Row
	byID map[string]*Row
	// reindexes is whether replacing a group's config makes its new children
	// reachable by later patches.
	reindexes bool
}

func (p *Profile) compose() {
	c := composer{byID: map[string]*Row{}, reindexes: p.home.Release.AtLeast("0.2.2-rc.4")}
	for _, layer := range p.Layers {
		for i, item := range layer.Root.Items {
			if insert := item.Get("insert"); insert.Truthy() && insert.Kind != yamldoc.List {
				p.Faults = append(p.Faults, newFault(BadRow, insert.Written(), LosesBoot, "`insert` must be a list of rows, and this is %s", insert.Kind))
			} else if reason, applied := c.apply(item); !applied && layer.Editable() {
				p.Skipped = append(p.Skipped, Skip{reason, layer, i})
			}
		}
	}
	p.flatten(&c.root)
	p.Rows = lastOfEachID(p.Rows)
	for _, row := range p.Rows {
		p.running[row.Name] = p.running[row.Name] || !row.Disabled
		p.checkRow(row)
	}
}

func (c *composer) apply(item *yamldoc.Node) (reason SkipReason, applied bool) {
	id, name, insert := item.Get("id"), item.Get("name"), item.Get("insert")
	row := c.byID[id.Str()]
	switch {
	case insert.Truthy() && !id.Truthy():
		c.root.children = append(c.root.children, c.rows(insert, true)...)
	case !id.Truthy():
		return NoID, false
	case row == nil, insert.Truthy() && !row.group:
		return UnknownID, false
	case insert.Truthy():
		row.children = append(row.children, c.rows(insert, true)...)
	case name.Truthy() && name.Str() != row.Name:
		return WrongName, false
	default:
		c.set(row, item, c.reindexes)
	}
	return 0, true
}

func (c *composer) rows(list *yamldoc.Node, reachable bool) []*Row {
	rows := make([]*Row, len(list.Elements()))
	for i, item := range list.Elements() {
		rows[i] = &Row{ID: item.Get("id").Str(), Name: item.Get("name").Str()}
		if reachable && rows[i].ID != "" {
			c.byID[rows[i].ID] = rows[i]
		}
		c.set(rows[i], item, reachable)
	}
	return rows
}

// set overwrites each key that item has. A config is replaced whole.
func (c *composer) set(row *Row, item *yamldoc.Node, reachable bool) {
	row.Items = append(row.Items, item)
	if disabled := item.Get("disabled"); disabled != nil {
		row.disabled = disabled
	}
	if group := item.Get("group"); group != nil {
		row.group = group.Truthy()
	}
	if config := item.Get("config"); config != nil {
		if row.Config, row.children = config, nil; row.group {
			row.children = c.rows(config, reachable)
		}
	}
}

func (p *Profile) flatten(group *Row) {
	seen := map[string]bool{}
	for _, row := range group.children {
		if seen[row.ID] && row.ID != "" && p.home.Release.Generation == GenerationA {
			p.Faults = append(p.Faults, newFault(BadRow, row.Items[0].Get("id").Written(), LosesBoot,
				"a second row with id %s is inserted; to change the first, drop the `insert`", shown(row.ID)))
		}
		seen[row.ID] = true
	}
	for _, row := range lastOfEachID(group.children) {
		row.Disabled, row.decider = group.Disabled || row.disabled.Truthy() && !isExpression(row.disabled), group.decider
		if isExpression(row.disabled) {
			row.decider = row.disabled
		}
		row.Uncertain = row.decider != nil
		p.Rows = append(p.Rows, row)
		p.flatten(row)
	}
}

// lastOfEachID keeps what the loader runs: one row for an id, in whichever group.
func lastOfEachID(rows []*Row) []*Row {
	last := make(map[string]*Row, len(rows))
	for _, row := range rows {
		last[row.ID] = row
	}
	return slices.DeleteFunc(rows, func(row *Row) bool { return row.ID != "" && last[row.ID] != row })
}

// checkRow finds an inserted row that names no plugin to load.
func (p *Profile) checkRow(row *Row) {
	switch item := row.Items[0]; {
	case item.Kind != yamldoc.Map && !isExpression(item):
		p.Faults = append(p.Faults, newFault(BadRow, item.Written(), LosesBoot, "an inserted row must be a mapping, and this one is %s", item.Kind))
	case row.Name == "" && !row.Disabled && !row.Uncertain:
		p.Faults = append(p.Faults, newFault(BadRow, item.Written(), p.rowLoss(), "an inserted row needs the `name` of its package; to change a row that exists, drop the `insert`"))
	}
}
