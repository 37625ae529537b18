package diag

// JSONFinding is a finding as --json prints it. File is "" and Line is 0 for a
// finding about no particular place.
type JSONFinding struct {
	Code     string     `json:"code"`
	Severity Severity   `json:"severity"`
	Message  string     `json:"message"`
	File     string     `json:"file"`
	Line     int        `json:"line"`
	Column   int        `json:"column"`
	Fixable  bool       `json:"fixable"`
	Label    string     `json:"label,omitempty"`
	Notes    []JSONNote `json:"notes,omitempty"`
	Help     string     `json:"help,omitempty"`
	Fix      string     `json:"fix,omitempty"`
}

// JSONNote is a note as --json prints it.
type JSONNote struct {
	Text string `json:"text"`
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
}

// JSON converts findings for printing. The result is never nil.
func JSON(findings []Finding) []JSONFinding {
	out := make([]JSONFinding, len(findings))
	for i, f := range findings {
		line, column := f.Span.Position()
		out[i] = JSONFinding{
			Code: f.Code, Severity: f.Severity, Message: f.Message,
			File: f.Span.Path(), Line: line, Column: column,
			Fixable: f.Fix != nil, Label: f.Label, Help: f.Help,
		}
		if f.Fix != nil {
			out[i].Fix = f.Fix.Title
		}
		for _, note := range f.Notes {
			line, _ := note.Span.Position()
			out[i].Notes = append(out[i].Notes, JSONNote{note.Text, note.Span.Path(), line})
		}
	}
	return out
}
