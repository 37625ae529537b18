package cmd

import (
	"errors"
	"fmt"

	"github.com/dsh-vision/dsh-vision/detect"
	"github.com/dsh-vision/dsh-vision/detect/dsh"
	"github.com/dsh-vision/dsh-vision/internal/diag"
	"github.com/dsh-vision/dsh-vision/internal/probe/results"
	"github.com/dsh-vision/dsh-vision/internal/vision"
)

// probeFindings says what the outcomes mean for the user's config.
func (a *app) probeFindings(models []*probedModel) []diag.Finding {
	var findings []diag.Finding
	for _, m := range models {
		add := func(severity diag.Severity, code, message, evidence, help string) {
			findings = append(findings, diag.Finding{
				Code: code, Severity: severity, Message: fmt.Sprintf(message, m.Name()), Span: m.Span,
				Notes: []diag.Note{{Kind: "probe", Text: evidence}}, Help: help,
			})
		}
		fix := "`" + a.suggest().Command("fix", m.Name()) + "`"
		if m.Outcome == results.Blind { // only a refusal makes fix take a declaration back unasked
			fix = "`" + a.suggest().Command("fix", m.Name(), "--text-only") + "`"
		} else if m.RejectsWebP() {
			fix = "weigh the warning about WebP, then " + fix
		}
		switch {
		case m.Outcome == results.Unknown:
			add(diag.Warning, "probe-inconclusive", "the probe could not tell whether %s sees images", m.Reason, probeHint(m.Failure))
		case m.contradicts() && m.TakesImages():
			add(diag.Error, detect.CodeOverdeclared, "%s does not see images, but dsh will send them", m.Reason, fix)
		case m.contradicts():
			add(diag.Error, detect.CodeUndeclared, "%s sees images, but dsh will refuse them", m.Reason, fix)
		}
		switch m.WebP {
		case results.Refuses:
			add(diag.Warning, detect.CodeWebPRejected, "%s rejects WebP, so one transparent image can leave a conversation stuck", m.WebPReason,
				"newer dsh sends images with alpha as WebP; fix declares this model only when you name it")
		case results.Blind:
			add(diag.Warning, "webp-unread", "%s does not see WebP, which newer dsh sends for images with alpha", m.WebPReason, "")
		case results.Unknown:
			add(diag.Warning, "probe-inconclusive", "the probe could not tell whether %s takes WebP", m.WebPReason, probeHint(m.Failure))
		default:
		}
	}
	return findings
}

// probeHint is the client's advice, but for the flags that only ask has.
func probeHint(err error) string {
	failure, ok := errors.AsType[*vision.Error](err)
	switch {
	case !ok:
		return ""
	case failure.Kind == vision.Auth:
		return "Check the route's apiKeyEnv, and the key that it holds."
	case failure.Kind == vision.Rejected:
		return "Check the model id, and the route's api and headers."
	case failure.Kind == vision.CutOff, failure.Kind == vision.BadImage, failure.Kind == vision.Filtered:
		return "Try again, or look at the server's settings."
	}
	return failure.Hint()
}

// unprobedFindings keeps config that dsh rejects from passing for a clean run.
func (a *app) unprobedFindings(home *dsh.Home, selectors []string) []diag.Finding {
	if len(selectors) > 0 {
		return nil
	}
	var findings []diag.Finding
	for _, profile := range home.Profiles {
		for _, fault := range profile.Faults {
			findings = append(findings, diag.Finding{
				Code: "probe-skipped", Severity: diag.Error, Span: fault.Span, Label: fault.Reason,
				Message: "dsh rejects this config, so the models that it affects were not probed", Help: "`" + a.suggest().Command("doctor", "") + "`",
			})
		}
	}
	return diag.Sorted(findings)
}
