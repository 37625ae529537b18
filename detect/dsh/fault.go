package dsh

import (
	"fmt"

	"github.com/dsh-vision/dsh-vision/patch"
	"github.com/dsh-vision/dsh-vision/patch/yamldoc"
)

// Status says how a profile starts.
type Status string

// The statuses, best first.
const (
	OK         Status = "ok"
	Degraded   Status = "degraded" // dsh boots, and drops some config
	BootFailed Status = "boot-failed"
)

// Loss is how much a fault costs.
type Loss int

// The losses, smallest first.
const (
	LosesModel Loss = iota
	LosesRoute
	LosesSection
	LosesBundle
	LosesBoot
)

// FaultKind says what sort of mistake a fault is.
type FaultKind int

// The kinds of fault.
const (
	BadValue FaultKind = iota
	BadSyntax
	BadModality
	BadOverrides
	BadRow
	BadBundle
	EmptyPatch
)

// Fault is config that dsh rejects.
type Fault struct {
	Kind   FaultKind
	Span   patch.Span
	Reason string // a clause that quotes no value which could be a secret
	Loss   Loss
	// Section names the lost section, and Lost the routes that go with it.
	Section string
	Lost    []string

	// For a fault in a route: its name, the model's id if there is one, and the
	// pair at fault with the mapping that holds it.
	Route, ID string
	Owner     *yamldoc.Node
	Pair      *yamldoc.Pair

	onUse bool // dsh accepts the config, and fails only when the model is used
}

func newFault(kind FaultKind, span patch.Span, loss Loss, format string, args ...any) *Fault {
	return &Fault{Kind: kind, Span: span, Loss: loss, Reason: fmt.Sprintf(format, args...)}
}

// Status is the worst that the profile's faults lead to.
func (p *Profile) Status() Status {
	status := OK
	for _, fault := range p.Faults {
		if fault.Loss == LosesBoot {
			return BootFailed
		}
		status = Degraded
	}
	return status
}
