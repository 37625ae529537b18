package semverlint

import (
	"fmt"

	"github.com/dsh-vision/dsh-vision/internal/diag"
	"github.com/dsh-vision/dsh-vision/internal/text"
	"github.com/dsh-vision/dsh-vision/patch/jsondoc"
	"github.com/dsh-vision/dsh-vision/semverlint/gate"
)

// The codes of findings about one range.
const (
	CodeInvalid      = "range-invalid"
	CodeNoRelease    = "range-no-release"
	CodeMissesLines  = "range-misses-lines"
	CodeSkipsLines   = "range-skips-lines"
	CodeLeak         = "range-leaks-prereleases"
	CodeMissesNewest = "range-misses-newest"
)

// mostListed is how many versions a message names before it counts the rest.
const mostListed = 12

const (
	peersSkipped  = "dsh " + gate.FirstRelease + " and later skip this plugin"
	engineSkipped = "every dsh after " + gate.LastPeersOnlyRelease + " skips this plugin"
	swallowedHelp = "remove the empty or * branch, for which npm drops all the others"
)

func (j *judgement) reportInvalid(fault string) {
	finding := diag.Finding{Code: CodeInvalid, Severity: diag.Error, Label: fault}
	switch {
	case j.section == Engines:
		finding.Message = engineSkipped + ": engines.dsh is not a valid range"
	case j.gated() && j.hasEngine:
		finding.Message = "dsh " + gate.FirstRelease + " to " + gate.LastPeersOnlyRelease + " skip this plugin: this is not a valid range"
	case j.gated():
		finding.Message = peersSkipped + ": this is not a valid range"
	default:
		finding.Message = "npm rejects or misreads this: it is not a valid range"
	}
	if guess := respell(j.text); guess != "" && !j.notString {
		finding.Help = "did you mean " + jsondoc.Quote(guess) + "?"
	}
	j.report(finding, false)
}

func (j *judgement) reportNoRelease() {
	finding := diag.Finding{Code: CodeNoRelease, Severity: diag.Error, Label: "no known release lies in this range"}
	switch j.section {
	case Engines:
		finding.Message = engineSkipped + ": engines.dsh admits no release"
	case PeerDependencies:
		finding.Message = "npm cannot install this package (ETARGET, or ERESOLVE beside dsh): the range admits no release"
	default:
		finding.Message = "npm install fails with ETARGET: the range admits no release"
	}
	switch newest := j.coverage.releases.Newest(); {
	case j.coverage.swallowed():
		finding.Label, finding.Help = "npm reads this as stable releases only", swallowedHelp
	case j.cordis:
		finding.Help = fmt.Sprintf("cordis is numbered apart from dsh, and its newest known release is %s; --refresh looks for later ones", newest)
	case len(j.coverage.meant) == 0:
		finding.Help = fmt.Sprintf("the newest known release is %s; --refresh looks for later ones", newest)
	case j.section == Engines:
		finding.Label, j.repaired = "a line's prereleases sort before its number", j.repair()
	default:
		finding.Label, j.repaired = "matches no prerelease under npm's rule", j.repair()
	}
	j.report(finding, j.repaired != "")
}

// checkLines looks for release lines that the range spans but does not admit. An
// author who lists lines with || may have left one out on purpose.
func (j *judgement) checkLines() {
	missed, gaps := j.coverage.missed(j.rule()), j.coverage.gaps()
	refusal := "npm refuses this package beside dsh %s (ERESOLVE)"
	if j.section == Engines {
		missed, gaps = missed.filter(j.gatedBy), gaps.filter(j.gatedBy)
		refusal = "the prereleases of dsh %s skip this plugin"
	}
	skipped := missed.Union(gaps).lines()
	if len(skipped) == 0 {
		return
	}
	names := make([]string, len(skipped))
	for i, line := range skipped {
		names[i] = lineName(line)
	}
	finding := diag.Finding{
		Code: CodeSkipsLines, Severity: diag.Warning, Message: fmt.Sprintf(refusal, text.List(names, mostListed)),
		Label: "skips " + text.Count(len(skipped), "release line"),
	}
	switch {
	case j.section == PeerDependencies && len(j.coverage.parsed.Branches()) == 1:
		finding.Code, finding.Severity = CodeMissesLines, diag.Error
		finding.Label = "npm needs a branch for each release line"
		j.repaired = j.repair()
	case j.coverage.swallowed():
		finding.Help = swallowedHelp
	case len(missed) > 0:
		finding.Help = "unless that is meant, admit every line within its bounds with " + jsondoc.Quote(j.repair())
	default:
		finding.Help = "unless that is meant, add a branch such as " + jsondoc.Quote(wholeLine(skipped[0]))
	}
	j.report(finding, j.repaired != "")
}

func (j *judgement) checkLeak() {
	leaked := j.coverage.leaked().filter(j.gatedBy)
	if len(leaked) == 0 {
		return
	}
	// Where the leak is all that the range admits, closing it would leave nothing.
	if j.repaired == "" && len(j.coverage.meant) > 0 {
		j.repaired = tighten(j.coverage.parsed, leaked)
	}
	line := lineName(leaked[0])
	j.report(diag.Finding{
		Code: CodeLeak, Severity: diag.Warning,
		Message: fmt.Sprintf("dsh %s will load this plugin, although the range ends before %s", text.List(leaked.Strings(), 3), line),
		Label:   fmt.Sprintf("<%s admits them; <%[1]s-0 does not", line),
	}, j.repaired != "")
}

func (j *judgement) checkNewest() {
	product, candidates := "dsh", j.coverage.releases
	if stable := candidates.filter(isStable); j.cordis && len(stable) > 0 {
		product, candidates = "cordis", stable
	}
	newest, last := candidates.Newest(), j.coverage.admitted(j.rule()).Newest()
	finding := diag.Finding{
		Code: CodeMissesNewest, Severity: diag.Warning,
		Help: "test the plugin with that release, then widen the range",
	}
	switch {
	case j.coverage.meant.has(newest) || last.GreaterThan(newest):
		return
	case j.gatedBy(newest) && !j.coverage.Gate.has(newest):
		finding.Message = fmt.Sprintf("dsh %s, the newest release, skips this plugin", newest)
	case j.section == Engines:
		finding.Message = fmt.Sprintf("engines.dsh leaves out %s, the newest release", newest)
	default:
		finding.Message = fmt.Sprintf("npm refuses this package beside %s %s, the newest release (ERESOLVE)", product, newest)
	}
	if meant := j.coverage.meant; len(meant) > 0 {
		finding.Label = "ends at " + meant.Newest().String()
	}
	j.report(finding, false)
}
