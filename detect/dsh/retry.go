package dsh

import (
	"slices"

	"github.com/dsh-vision/dsh-vision/internal/text"
	"github.com/dsh-vision/dsh-vision/patch/yamldoc"
)

// checkRetryPolicy judges the `retryPolicy` that both adapters take.
func (r *reading) checkRetryPolicy(owner *yamldoc.Node) {
	r.refuseEmpty(owner, "retryPolicy")
	policy := r.typed(owner, "retryPolicy", yamldoc.Map)
	mode := policy.Get("mode")
	if policy == nil || isExpression(mode) {
		return
	}
	if mode.Str() != "normal" && mode.Str() != "always" {
		r.failPair(BadValue, owner, owner.Pair("retryPolicy"), "needs `mode: normal` or `mode: always`")
		return
	}
	r.refuseOthers(policy, "mode", "maxRetries", "retryableCodes", "backoff")
	r.check(policy, func(key string) rule {
		switch {
		case mode.Text == "always":
		case key == "maxRetries":
			return wholeNumber(0)
		case key == "retryableCodes":
			return isCodeList
		}
		return nil
	})
	r.checkBackoff(r.typed(policy, "backoff", yamldoc.Map))
}

func (r *reading) checkBackoff(backoff *yamldoc.Node) {
	r.refuseOthers(backoff, "initialDelayMs", "maxDelayMs", "jitterRatio")
	r.check(backoff, func(key string) rule {
		switch key {
		case "initialDelayMs", "maxDelayMs":
			return isDelay
		case "jitterRatio":
			return isRatio
		}
		return nil
	})
	initial, longest := backoff.Get("initialDelayMs"), backoff.Get("maxDelayMs")
	const defaultInitial, defaultLongest = 500, 10_000
	switch {
	case initial.Is(yamldoc.Number) && longest.Is(yamldoc.Number) && initial.Number > longest.Number:
		r.failPair(BadValue, backoff, backoff.Pair("initialDelayMs"), "must not exceed `maxDelayMs`")
	case initial.Is(yamldoc.Number) && !longest.IsSet() && initial.Number > defaultLongest:
		r.failPair(BadValue, backoff, backoff.Pair("initialDelayMs"), "must not exceed `maxDelayMs`, which is %d unless set", defaultLongest)
	case longest.Is(yamldoc.Number) && !initial.IsSet() && longest.Number > 0 && longest.Number < defaultInitial:
		r.failPair(BadValue, backoff, backoff.Pair("maxDelayMs"), "must not be below `initialDelayMs`, which is %d unless set", defaultInitial)
	}
}

// refuseOthers rejects unknown keys, in the releases whose keys are known.
func (r *reading) refuseOthers(owner *yamldoc.Node, known ...string) {
	for _, pair := range owner.Entries() {
		if r.profile.home.Release.Generation == GenerationA && !slices.Contains(known, pair.Key.Text) {
			r.fail(BadValue, LosesSection, pair.Key.Span, "`retryPolicy` takes only %s here", text.List(known, len(known)))
		}
	}
}

func isRatio(n *yamldoc.Node) string {
	if n.Kind != yamldoc.Number || n.Number < 0 || n.Number > 1 {
		return "must be a number from 0 to 1"
	}
	return ""
}

func isCodeList(n *yamldoc.Node) string {
	codes := map[string]bool{}
	for _, item := range n.Items {
		if item.Str() != "" || isExpression(item) {
			codes[item.Text] = true
		}
	}
	if len(codes) == 0 || len(codes) < len(n.Items) {
		return "must be a list of one or more codes, each named once"
	}
	return ""
}
