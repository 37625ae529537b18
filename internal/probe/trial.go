package probe

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"time"

	"github.com/dsh-vision/dsh-vision/internal/probe/results"
	"github.com/dsh-vision/dsh-vision/internal/vision"
)

const (
	// pngTries gives a model that misread one picture another before it is called blind.
	pngTries = 2
	// mostImages bounds the pictures that one model is shown.
	mostImages = pngTries + 1
)

// Report is what probing one model found.
type Report struct {
	results.Result
	Claim Claim
	// Failure is why the outcome, or that for WebP, is unknown.
	Failure error
	// WebPReason explains an outcome for WebP other than sees.
	WebPReason string
}

// Check finds out whether a model reads a PNG, which is all that ask needs of it.
func Check(ctx context.Context, client *vision.Client) Report {
	var seen sighting
	for range pngTries {
		if seen = show(ctx, client, mediaPNG); seen.outcome != results.Blind {
			break
		}
	}
	return Report{Result: results.Result{Outcome: seen.outcome, Reason: seen.reason, Date: time.Now()}, Failure: seen.err}
}

// examine is Check for a model that dsh will use, and so may send WebP to.
func examine(ctx context.Context, client *vision.Client, claim Claim) Report {
	report := Check(ctx, client)
	report.Claim = claim
	// A complaint in unfamiliar words counts when the endpoint's own metadata agrees.
	if claim == ClaimsText && failureIn(report.Failure).DeniesImages {
		report.Outcome, report.Reason, report.Failure = results.Refuses, refusal(report.Failure).reason, nil
	}
	if report.Outcome != results.Sees {
		return report
	}

	webp := show(ctx, client, mediaWebP)
	if failureIn(webp.err).BlamesFormat {
		webp = refusal(webp.err)
	}
	report.WebP, report.Failure = webp.outcome, webp.err
	if webp.outcome != results.Sees {
		report.WebPReason = webp.reason
	}
	return report
}

// sighting is the outcome of showing one picture. err is set when it is unknown.
type sighting struct {
	outcome results.Outcome
	reason  string
	err     error
}

func show(ctx context.Context, client *vision.Client, mediaType string) sighting {
	c := newChallenge()
	request, err := c.request(mediaType)
	if err != nil {
		return inconclusive(err)
	}
	reply, err := client.Ask(ctx, request)
	switch {
	case failureIn(err).Kind == vision.TextOnly:
		return refusal(err)
	case err != nil:
		return inconclusive(err)
	case c.solvedBy(reply.Text):
		return sighting{outcome: results.Sees, reason: "it read a random number from the test image"}
	case reply.CutOff:
		return inconclusive(errors.New("the reply was cut off before it gave the number"))
	case isNoAttempt(reply):
		return inconclusive(fmt.Errorf("the reply is no attempt at the number: %s", client.Quote(reply.Text)))
	case reply.Usage.TooLowFor(request):
		return sighting{outcome: results.Blind, reason: "it could not read the test image, and counted no tokens for it"}
	}
	return sighting{outcome: results.Blind, reason: "it accepted the test image, but could not read it"}
}

func refusal(err error) sighting {
	reason := "the endpoint refused the test image"
	if words := failureIn(err).Detail; words != "" {
		reason += ": " + words
	}
	return sighting{outcome: results.Refuses, reason: reason}
}

func inconclusive(err error) sighting {
	return sighting{outcome: results.Unknown, reason: err.Error(), err: err}
}

// isNoAttempt reports whether a wrong answer says nothing about sight: it is a
// relay's notice, which no model wrote, or the model takes the test for a CAPTCHA.
func isNoAttempt(reply vision.Reply) bool {
	mentions := func(pattern string) bool { return regexp.MustCompile(`(?i)` + pattern).MatchString(reply.Text) }
	return reply.ReadsLikeError() || mentions(`captcha|验证码`) ||
		reply.ZeroUsage && !mentions(`(not|n.t|unable to) (see|view)|no image|number is|看不到|无法查看|^[\d\s.]+$`)
}

// failureIn returns the endpoint failure in err, or the zero value.
func failureIn(err error) vision.Error {
	if failure, ok := errors.AsType[*vision.Error](err); ok {
		return *failure
	}
	return vision.Error{}
}
