package detect

import (
	"github.com/dsh-vision/dsh-vision/detect/dsh"
	"github.com/dsh-vision/dsh-vision/internal/diag"
	"github.com/dsh-vision/dsh-vision/internal/text"
)

// checkFaults reports the config that dsh rejects, and what is lost by it.
func (e *exam) checkFaults() {
	for _, fault := range e.profile.Faults {
		about := subject{}
		switch fault.Loss {
		case dsh.LosesRoute:
			about.route = fault.Route
		case dsh.LosesModel:
			about = subject{fault.Route, fault.ID}
		default:
		}
		f := e.add(about, diag.Finding{
			Code: faultCode(fault.Kind), Severity: diag.Error, Span: fault.Span,
			Message: consequence(fault) + ": " + fault.Reason,
		})
		if fault.Loss == dsh.LosesSection && len(fault.Lost) > 0 {
			f.Notes = append(f.Notes, diag.Note{Kind: "lost", Text: "every model of " + text.List(fault.Lost, 8)})
		}
		e.repairFault(f, fault)
	}
}

func faultCode(kind dsh.FaultKind) string {
	switch kind {
	case dsh.BadSyntax:
		return codeSyntax
	case dsh.BadModality:
		return codeBadModality
	case dsh.BadOverrides:
		return codeBadOverrides
	case dsh.BadRow:
		return codeBadRow
	case dsh.BadBundle:
		return codeBadBundle
	case dsh.EmptyPatch:
		return codeEmptyPatch
	default:
		return codeBadValue
	}
}

func consequence(fault *dsh.Fault) string {
	switch fault.Loss {
	case dsh.LosesModel:
		return "dsh drops " + fault.Route + "/" + fault.ID
	case dsh.LosesRoute:
		return "dsh drops the route " + fault.Route
	case dsh.LosesSection:
		return "dsh drops this whole " + fault.Section + " config"
	case dsh.LosesBundle:
		return "dsh skips a bundle"
	default:
		return "dsh will not start"
	}
}
